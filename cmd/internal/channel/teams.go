package channel

// Teams returns the body for a Workflows webhook. It uses TextRuns, because a
// TextBlock would read the value as Markdown.
func Teams(e Event) any {
	type object = map[string]any
	card := object{"type": "AdaptiveCard", "version": "1.2", "body": []object{{
		"type": "RichTextBlock",
		"inlines": []object{
			{"type": "TextRun", "text": e.heading(), "weight": "Bolder"},
			{"type": "TextRun", "text": e.body()},
		},
	}}}
	return object{"type": "message", "attachments": []object{{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}}}
}
