"""Numbers the exercises, and turns their answers and choices into forms for `answers.js`."""

from string import ascii_lowercase
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.treeprocessors import Treeprocessor

from _tooling.exercises import read_answer


class Answers(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.treeprocessors.register(_Exercises(md), "exercises", priority=25)  # before inline marks


class _Exercises(Treeprocessor):
    def run(self, root: Element) -> None:
        for number, exercise in enumerate(root.findall(f".//{_box('exercise')}"), start=1):
            exercise.set("id", f"exercise-{number}")
            exercise[0].text = f"Exercise {number}. {exercise[0].text}"
            answers, choices = exercise.findall(_box("answer")), exercise.findall(_box("choice"))
            forms = [_number_form(answer) for answer in answers]
            forms += [_choice_form(choices)] if choices else []
            for box in answers + choices:
                exercise.remove(box)
            first_fold = next(i for i, child in enumerate(exercise) if child.tag == "details")
            exercise[first_fold:first_fold] = forms


def _box(kind: str) -> str:
    return f"div[@class='admonition {kind}']"


def _number_form(answer: Element) -> Element:
    value, tolerance = read_answer(answer[0].text or "")
    form = Element("form", {"data-value": repr(value), "data-tolerance": repr(tolerance)})
    label = SubElement(form, "label")
    asked = answer[1].text if len(answer) > 1 else "Your answer"
    label.text = f"{asked}, to within {tolerance:g} " if tolerance else f"{asked} "
    SubElement(label, "input", type="text", autocomplete="off", spellcheck="false")
    return _with_button(form)


def _choice_form(choices: list[Element]) -> Element:
    form = Element("form")
    options = SubElement(form, "div", {"role": "radiogroup", "aria-label": "Your answer"})
    for letter, (verdict, option, *explanation) in zip(ascii_lowercase, choices, strict=False):
        label = SubElement(options, "label")
        SubElement(label, "input", type="radio", name="choice", value=str(verdict.text))
        SubElement(label, "span").text = f"({letter})"
        option.tag = "span"
        label.append(option)
        SubElement(options, "div", hidden="hidden").extend(explanation)
    return _with_button(form)


def _with_button(form: Element) -> Element:
    form.attrib.update({"class": "answer", "data-search-exclude": "true"})
    SubElement(form, "button").text = "Check"
    SubElement(form, "div", role="status")
    return form
