package config

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/typo"
	"github.com/topicline/topicline/core"
)

const backslashHint = `put a path with backslashes in single quotes, like 'C:\tools\x'`

func text(to *string) setter {
	return func(value any) error {
		s, ok := value.(string)
		if !ok {
			return errors.New(`must be text in quotes, like "…"`)
		}
		*to = s
		return nil
	}
}

func shortText(to *string, most int) setter {
	return func(value any) error {
		if s, _ := value.(string); len(s) > most {
			return fmt.Errorf("is %d bytes long; the limit is %d bytes", len(s), most)
		}
		return text(to)(value)
	}
}

func choice(to *string, allowed ...string) setter {
	return func(value any) error {
		s, _ := value.(string)
		s = strings.ToLower(strings.TrimSpace(s))
		if !slices.Contains(allowed, s) {
			return errors.New("is not known; " + typo.Nearest(s, allowed))
		}
		*to = s
		return nil
	}
}

func boolean(to *bool) setter {
	return func(value any) error {
		b, ok := value.(bool)
		if !ok {
			return errors.New("must be true or false, without quotes")
		}
		*to = b
		return nil
	}
}

func integer(to *int, least, most int) setter {
	return func(value any) error {
		n, ok := value.(int64)
		if !ok || n < int64(least) || n > int64(most) {
			return fmt.Errorf("must be a whole number from %d to %d, without quotes", least, most)
		}
		*to = int(n)
		return nil
	}
}

func duration(to *core.Duration) setter {
	return func(value any) error {
		var s string
		switch v := value.(type) {
		case string:
			s = v
		case int64:
			s = strconv.FormatInt(v, 10)
		default:
			return errors.New(`must be a length of time in quotes, like "24h"`)
		}
		d, err := core.ParseDuration(s)
		if err == nil {
			*to = d
		}
		return err
	}
}

// list reads a list of text. Unless allowed is nil, each item must be in it.
func list(to *[]string, allowed []string) setter {
	return func(value any) error {
		wrong := errors.New(`must be a list of text in quotes, like ["a", "b"]`)
		values, ok := value.([]any)
		if !ok {
			return wrong
		}
		items := make([]string, len(values))
		for i, v := range values {
			s, ok := v.(string)
			if !ok {
				return wrong
			}
			items[i] = strings.TrimSpace(s)
			if allowed != nil && !slices.Contains(allowed, items[i]) {
				return fmt.Errorf("item %d is not known; %s", i+1, typo.Nearest(s, allowed))
			}
		}
		*to = items
		return nil
	}
}

func number(to *float64) setter {
	return func(value any) error {
		n, isNumber := value.(float64)
		if whole, isWhole := value.(int64); isWhole {
			n, isNumber = float64(whole), true
		}
		if !isNumber || math.IsNaN(n) || math.Abs(n) > 1e6 {
			return errors.New("must be a number between -1000000 and 1000000, without quotes")
		}
		*to = n
		return nil
	}
}

// optional is for a value whose absence means something else than its zero.
func optional[T any](to **T, read func(*T) setter) setter {
	return func(value any) error {
		given := new(T)
		err := read(given)(value)
		if err == nil {
			*to = given
		}
		return err
	}
}
