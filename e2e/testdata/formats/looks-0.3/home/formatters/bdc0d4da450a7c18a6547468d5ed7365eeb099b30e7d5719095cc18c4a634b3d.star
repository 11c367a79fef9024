def format(frame):
    return {"rows": [replace(row, segments = ["team"] + row.segments) for row in frame.rows]}
