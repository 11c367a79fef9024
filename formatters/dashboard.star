# A two-row dashboard. The first row has the model, its context use and most
# topics; the second has the sprints (pm-*). A value with n/m in it gets a bar.
# With segments in the config's line, it dresses those rows instead.
#
#   [formatter]
#   module = "dashboard"
#   host_fields = ["model.display_name", "context_window.used_percentage"]
#   options = { bar_width = 6 }

COLORS = {"ok": "green", "warn": "yellow", "error": "red"}
PRIORITY = {"error": 3, "warn": 2}

def style(frame, key, usual):
    """Returns the theme's or the user's style for a key of [colors], or else the usual colour."""
    return frame.colors.get(key, {"fg": usual})

def level_color(frame, level):
    chosen = style(frame, level, COLORS.get(level, ""))
    return chosen.get("bg", chosen.get("fg", ""))

def colored_bar(frame, done, total, color):
    width = frame.options.get("bar_width", 6)
    full = min(done, total) * width // total
    return [{"text": "█" * full, "fg": color}, {"text": "░" * (width - full), "dim": True}]

def is_count(text):
    return text != "" and text.strip("0123456789") == ""

def fraction(value):
    """Returns the first n/m among the words of value, or None."""
    for word in value.split():
        done, _, total = word.partition("/")
        if is_count(done) and is_count(total) and int(total) > 0:
            return int(done), int(total)
    return None

def topic_segment(frame, topic):
    color = level_color(frame, topic.level)
    text = (topic.label and topic.label + ": ") + topic.text + (topic.note and " (%s)" % topic.note)
    spans = [dict(style(frame, topic.level, color), text = text, dim = topic.stale, url = topic.url)]
    progress = fraction(topic.value)
    if progress and "█" not in topic.value and "░" not in topic.value:
        spans += [" "] + colored_bar(frame, progress[0], progress[1], color or style(frame, "model", "cyan").get("fg", ""))
    priority = PRIORITY.get(topic.level, 0) - (5 if topic.channel else 0)
    return {"priority": 4 if topic.pinned else priority, "level": topic.level, "spans": spans}

def host_segments(frame):
    spans = []
    model = frame.host.get("model.display_name")
    if model:
        spans.append(dict(style(frame, "model", ""), text = model, bold = True))
    used = frame.host.get("context_window.used_percentage")
    if type(used) in ("int", "float"):
        color = level_color(frame, "error" if used >= 90 else "warn" if used >= 70 else "ok")
        spans += [" " if spans else "context "] + colored_bar(frame, int(used), 100, color) + [" %d%%" % int(used)]
    return [{"priority": 1, "spans": spans}]

def dress(frame, part):
    if part.name == "topic":
        return topic_segment(frame, frame.topics[part.index])
    if part.name == "model":
        bold = lambda spans: [dict(span, bold = True) for span in spans]
        return {"priority": part.priority, "minor": True, "spans": bold(part.spans), "short": bold(part.short)}
    return part

def own_rows(frame):
    first, sprints = host_segments(frame), []
    for topic in frame.topics:
        row = sprints if topic.topic.startswith("pm-") else first
        row.append(topic_segment(frame, topic))
    if sprints:
        sprints.insert(0, {"priority": -1, "spans": [dict(style(frame, "branch", "magenta"), text = "sprints")]})
    return [first, sprints]

def format(frame):
    rows = [[dress(frame, part) for part in row] for row in frame.line] or own_rows(frame)
    separator = dict(frame.colors.get("separator", {"dim": True}), text = " │ ")
    return {"rows": [{"separator": separator, "segments": row} for row in rows]}
