# format is called with the topics, newest first. It returns a string, a list
# of segments or a whole response. print() shows in `topicline formatter check`.

COLORS = {"ok": "green", "warn": "yellow", "error": "red"}

def format(frame):
    return [
        {"spans": [
            {"text": t.topic + ": ", "dim": True},
            {"text": t.text, "fg": COLORS.get(t.level, "")},
        ]}
        for t in frame.topics
    ]
