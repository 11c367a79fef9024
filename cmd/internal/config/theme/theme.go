// Package theme has the bundled colour themes.
package theme

// A Theme is a palette.
type Theme struct {
	Name string
	// Background is that of the terminal that it is made for.
	Background string
	// surface and text are the colours of a block that has none of its own. They must pass paint.IsReadable.
	surface, text, muted                            string
	red, green, yellow, blue, magenta, cyan, orange string
}

// All has the dark themes first. docs/themes.md credits the palettes.
var All = [...]Theme{
	{"nord", "#2e3440", "#3b4252", "#eceff4", "#7b88a1", "#bf616a", "#a3be8c", "#ebcb8b", "#81a1c1", "#b48ead", "#88c0d0", "#d08770"},
	{"gruvbox", "#282828", "#3c3836", "#ebdbb2", "#928374", "#fb4934", "#b8bb26", "#fabd2f", "#83a598", "#d3869b", "#8ec07c", "#fe8019"},
	{"dracula", "#282a36", "#44475a", "#f8f8f2", "#6272a4", "#ff5555", "#50fa7b", "#f1fa8c", "#bd93f9", "#ff79c6", "#8be9fd", "#ffb86c"},
	{"tokyo-night", "#1a1b26", "#292e42", "#c0caf5", "#737aa2", "#f7768e", "#9ece6a", "#e0af68", "#7aa2f7", "#bb9af7", "#7dcfff", "#ff9e64"},
	{"catppuccin-mocha", "#1e1e2e", "#313244", "#cdd6f4", "#7f849c",
		"#f38ba8", "#a6e3a1", "#f9e2af", "#89b4fa", "#cba6f7", "#94e2d5", "#fab387"},
	{"solarized-dark", "#002b36", "#073642", "#eee8d5", "#657b83",
		"#dc322f", "#859900", "#b58900", "#268bd2", "#6c71c4", "#2aa198", "#cb4b16"},
	{"one-dark", "#282c34", "#3e4451", "#e6e6e6", "#7f848e", "#e06c75", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", "#d19a66"},
	{"everforest", "#2d353b", "#3d484d", "#fdf6e3", "#859289", "#e67e80", "#a7c080", "#dbbc7f", "#7fbbb3", "#d699b6", "#83c092", "#e69875"},
	{"catppuccin-latte", "#eff1f5", "#dce0e8", "#232634", "#7c7f93",
		"#d20f39", "#40a02b", "#df8e1d", "#1e66f5", "#8839ef", "#179299", "#fe640b"},
	{"solarized-light", "#fdf6e3", "#eee8d5", "#073642", "#839496",
		"#dc322f", "#859900", "#b58900", "#268bd2", "#6c71c4", "#2aa198", "#cb4b16"},
	{"gruvbox-light", "#fbf1c7", "#ebdbb2", "#3c3836", "#928374",
		"#9d0006", "#79740e", "#b57614", "#076678", "#8f3f71", "#427b58", "#af3a03"},
}

// Names lists the themes.
func Names() (names []string) {
	for _, t := range All {
		names = append(names, t.Name)
	}
	return names
}

// Colors returns a theme as the keys of [colors], or nil if there is none of that name.
func Colors(name string) map[string]string {
	for _, t := range All {
		if t.Name == name {
			return map[string]string{
				"ok": t.green, "warn": t.yellow, "error": t.red, "stale": t.muted, "separator": t.muted, "block": t.text + " on " + t.surface,
				"folder": t.blue, "branch": t.magenta, "pr": t.magenta, "changes": t.orange, "model": t.cyan, "context": t.green,
				"window": t.blue, "subagents": t.cyan, "question": t.blue,
			}
		}
	}
	return nil
}
