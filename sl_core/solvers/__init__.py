"""The arithmetic under the models, as plain functions on checked arrays.

| Problem | Start at | Then the fast paths |
| --- | --- | --- |
| Least squares | `least_squares`, `orthogonal`, `triangles` | `normal_equations`, `cholesky` |
| Validating it | `leave_one_out` | `folds` |
| Polynomials | `monomials`, `polynomial_fit` | |
| Separating two classes | `pla`, `many_digits` | |
| Nearest neighbours | `search` | `shortlists`, `tiles` |
"""
