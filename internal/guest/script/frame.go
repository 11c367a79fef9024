package script

import (
	"maps"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
)

// newFrame gives the request and its parts attributes. Options and host stay
// dicts, because their keys are the user's.
func newFrame(request starlark.Value) starlark.Value {
	fields := attributes(request)
	fields["topics"] = list(fields["topics"], newTopic)
	fields["windows"] = list(fields["windows"], func(window starlark.Value) starlark.Value { return newStruct("window", attributes(window)) })
	fields["line"] = list(fields["line"], func(row starlark.Value) starlark.Value { return list(row, newPart) })
	fields["rows"] = list(fields["rows"], func(row starlark.Value) starlark.Value {
		members := attributes(row)
		members["segments"] = list(members["segments"], newPart)
		return newStruct("row", members)
	})
	for _, name := range []string{"colors", "blocks"} {
		if fields[name] == nil {
			fields[name] = new(starlark.Dict) // A fixture from release 0.2 has neither.
		}
	}
	fields["script"] = newStruct("script", attributes(fields["script"]))
	return newStruct("frame", fields)
}

func newPart(part starlark.Value) starlark.Value {
	fields := starlark.StringDict{"cut": starlark.String(""), "whole": starlark.String(""), "more": starlark.String("")}
	maps.Copy(fields, attributes(part))
	return newStruct("segment", fields)
}

// newTopic fills in the fields that a request leaves out when they are empty.
func newTopic(topic starlark.Value) starlark.Value {
	none := starlark.String("")
	fields := starlark.StringDict{
		"label": none, "note": none, "url": none, "channel": none, "publisher": none,
		"until": starlark.None, "expect": starlark.None, "overdue": starlark.False,
	}
	maps.Copy(fields, attributes(topic))
	return newStruct("topic", fields)
}

func newStruct(kind string, fields starlark.StringDict) starlark.Value {
	return starlarkstruct.FromStringDict(starlark.String(kind), fields)
}

func list(items starlark.Value, convert func(starlark.Value) starlark.Value) starlark.Value {
	return starlark.NewList(each(items, convert).(starlark.Tuple))
}

func attributes(dict starlark.Value) starlark.StringDict {
	fields := starlark.StringDict{}
	if d, ok := dict.(*starlark.Dict); ok {
		for key, value := range d.Entries() {
			name, _ := starlark.AsString(key)
			fields[name] = value
		}
	}
	return fields
}
