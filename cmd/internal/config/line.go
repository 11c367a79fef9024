package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/render"
)

// Starter is the line that a first install offers.
const Starter = `line = [["window", "folder", "branch", "model", "context", "subagents", "fill", "limits", "cost"], ["agents", "topics"]]`

// setLine takes a list of rows, or one flat row.
func (c *Config) setLine(value any) (err error) {
	defer func() { c.LineIsWrong = err != nil }()
	rows, _ := value.([]any)
	if len(rows) == 0 {
		return errors.New(`must be a list of segments, like ["model", "topics"], or a list of such rows`)
	}
	if _, flat := rows[0].(string); flat {
		rows = []any{value}
	}
	if len(rows) > render.MaxRows {
		return fmt.Errorf("has %d rows; the limit is %d", len(rows), render.MaxRows)
	}
	line := make([][]string, len(rows))
	for r, row := range rows {
		items, isList := row.([]any)
		if len(items) > look.MaxPerRow {
			return fmt.Errorf("row %d has %d segments; the limit is %d", r+1, len(items), look.MaxPerRow)
		}
		for _, item := range items {
			name, isText := item.(string)
			isList = isList && isText
			if isText {
				if err := look.Check(name); err != nil {
					return err
				}
			}
			line[r] = append(line[r], name)
		}
		if !isList {
			return errors.New(`must have only segments in quotes, or only rows of them, like [["model"], ["topics"]]`)
		}
	}
	c.Line = line
	return nil
}

// WithSegments returns the settings with one row of segments as their line.
func (c Config) WithSegments(names []string) (Config, error) {
	if len(names) == 0 {
		return c, errors.New("name at least one segment, as in agents,topics")
	}
	row := make([]any, len(names))
	for i, name := range names {
		row[i] = strings.TrimSpace(name)
	}
	c.isChosen = true
	err := c.setLine(row)
	return c, err
}
