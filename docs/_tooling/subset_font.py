"""Makes the committed maths font from Latin Modern Math (TeX Live, or Debian's fonts-lmodern).

A test fails if a formula uses a character that the subset lacks. Add it below, and run
`uv run python docs/_tooling/subset_font.py latinmodern-math.otf`.
"""

import sys
from pathlib import Path

from fontTools import subset

CHARACTERS = """
20-7E A0 AC AF B0-B1 B7 D7 2C6-2C7 2DC 302-305 338 393-3A9 2009 2016 2020 2026 2032 210B 210E 2113
2115 2119 211D 2190 2192 21A6 21D2 21D4 2200-2209 220F 2211-2212 2216-221E 2223-222B 2236 223C 2248
2260-2265 226A-226B 2282 2286 2295 22A4-22A5 22C5 22EE-22F1 2308-230B 25A0-25A1 27E6-27E9 27F6-27FC
1D41A-1D467 1D49C-1D4B5 1D53C 1D6E5 1D6FC-1D71B 1D73A 1D7CE-1D7CF
"""

if __name__ == "__main__":
    options = subset.Options(
        layout_features=["ssty"], hinting=False, desubroutinize=True, flavor="woff2"
    )
    font = subset.load_font(sys.argv[1], options)
    # Each letter has a sturdier form for subscripts, and another for theirs. Keep only the first.
    table = font["GSUB"].table
    scripts = (record for record in table.FeatureList.FeatureRecord if record.FeatureTag == "ssty")
    for index in {index for record in scripts for index in record.Feature.LookupListIndex}:
        for forms in table.LookupList.Lookup[index].SubTable[0].alternates.values():
            forms[1:] = forms[:1]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
    subsetter.subset(font)
    # Browsers, unlike TeX, would hang the n of yₙ from the tail of the y, and so below that of xₙ.
    font["MATH"].table.MathConstants.SubscriptBaselineDropMin.Value = 40
    subset.save_font(font, Path(__file__).parents[1] / "assets/fonts/book-math.woff2", options)
