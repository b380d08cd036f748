-- The steps of streams/emotion/series/estimator.py, as the start of a WITH clause. Each gives an
-- array of polarity and then the six shares, which has NULL where there is no figure.
(SELECT any(offsets) FROM ${database}.estimator) AS the_offsets,
(SELECT any(errors) FROM ${database}.estimator) AS the_errors,
(points -> arrayMap(
    point -> greatest(0, point - arrayMax(arrayMap(
        (total, size) -> (total - 1) / size, arrayCumSum(arrayReverseSort(points)), range(1, 7)
    ))),
    points
)) AS onto_simplex,
(parts -> arrayPushFront(parts, arrayDotProduct(parts, [1., -1, -1, -1, 0, 0]))) AS with_polarity,
((plain, mended, n_scored, n_labelled) -> if(
    n_labelled = 0,
    arrayResize([plain[1] / nullIf(n_scored, 0) / 10000], 7),
    with_polarity(onto_simplex(arrayMap(
        at -> (plain[at] + n_labelled / (n_labelled + 10) * (mended[at] - plain[at]))
            / greatest(n_labelled, 1) / 10000,
        range(2, 8)
    )))
)) AS estimated,
((figures, whose) -> notEmpty(the_offsets[toString(whose)]) AND figures[2] IS NOT NULL)
    AS is_adjusted,
((figures, whose) -> if(
    is_adjusted(figures, whose),
    with_polarity(onto_simplex(arrayMap(
        at -> ifNull(figures[at + 1], 0) + the_offsets[toString(whose)][at], range(1, 7)
    ))),
    figures
)) AS adjusted,
((figures, whole, sampled, whose) -> if(
    is_adjusted(figures, whose),
    arrayMap(at -> hypot(sampled[at], the_errors[toString(whose)][at]), range(1, 8)),
    whole
)) AS adjusted_errors
