package render

import "sort"

// Wrap spreads a row's segments over options.MaxRows rows. It drops the fewest that lets the rest fit.
func Wrap(row Row, options Options) []Row {
	if options.MaxRows <= 1 || options.Columns <= 0 {
		return []Row{row}
	}
	order := dropOrder(row.Segments)
	wrapDropping := func(n int) []Row { return wrap(row, without(row.Segments, order[:n]), n, options) }
	if rows := wrapDropping(0); len(rows) <= options.MaxRows {
		return rows
	}
	omitted := sort.Search(len(order)-1, func(n int) bool { return len(wrapDropping(n)) <= options.MaxRows })
	rows := wrapDropping(omitted)
	last := &rows[len(rows)-1]
	for _, i := range order[:omitted] {
		last.OmittedLevel = worse(last.OmittedLevel, row.Segments[i].Level)
	}
	return rows
}

// wrap fills rows like the model in order, and leaves room on the last to count the omitted.
func wrap(model Row, segments []Segment, omitted int, options Options) (rows []Row) {
	model.Segments = nil
	used, gap := 0, options.spansWidth(model.Separator)
	for i, segment := range segments {
		width, isLast := options.spansWidth(segment.Spans), i == len(segments)-1
		if isLast {
			width += len(overflow(omitted))
		}
		used += gap + width
		if len(rows) == 0 || used > options.Columns {
			rows, used = append(rows, model), width+options.spansWidth(model.End)
		}
		row := &rows[len(rows)-1]
		row.Segments = append(row.Segments, segment)
		if isLast {
			row.Omitted = omitted
		}
	}
	return rows
}
