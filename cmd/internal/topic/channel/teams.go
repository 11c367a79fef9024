package channel

// teams is for a Workflows webhook. It uses TextRuns, because a
// TextBlock would read the value as Markdown.
func teams(url string, e Event) (message, error) {
	type object = map[string]any
	heading, body := e.inChat()
	card := object{"type": "AdaptiveCard", "version": "1.2", "body": []object{{
		"type": "RichTextBlock",
		"inlines": []object{
			{"type": "TextRun", "text": heading, "weight": "Bolder"},
			{"type": "TextRun", "text": body},
		},
	}}}
	attachment := object{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
	return message{url: url, body: object{"type": "message", "attachments": []object{attachment}}}, nil
}
