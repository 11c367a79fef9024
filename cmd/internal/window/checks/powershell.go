package checks

import (
	"regexp"
	"strings"
)

// fromPowerShell rewrites a simple PowerShell command as one of bash. Anything else loses its command.
func fromPowerShell(r Run) Run {
	r.Command = strings.ReplaceAll(r.Command, `\`, "/")
	for _, rule := range [][2]string{
		{`\$env:(\w+)\s*=\s*`, "$1="},
		{`\*>`, "&>"},
		{`>\s*\$null`, ">/dev/null"},
		{`\$LASTEXITCODE`, "status"},
		{`(^|;|&&)\s*&\s`, "$1 "},
		{`\b(Set-Location|sl|chdir|cd)\s+(-(Literal)?Path\s+)?`, "cd "},
		{`\bPush-Location\s+(-(Literal)?Path\s+)?`, "pushd "},
		{`\bPop-Location\b`, "popd"},
		{`\|\s*(Select-Object|select)\s+-Last\b`, "| tail -n"},
		{`\|\s*(Select-Object|select)\s+-First\b`, "| head -n"},
		{`\|\s*Out-(String|Host)\b`, "| cat"},
	} {
		r.Command = regexp.MustCompile("(?i)"+rule[0]).ReplaceAllString(r.Command, rule[1])
	}
	// What is left of these has another meaning in bash.
	bare := regexp.MustCompile(`'[^']*'`).ReplaceAllString(r.Command, "")
	if strings.ContainsAny(bare, "`${}()@") {
		r.Command = ""
	}
	// A cmdlet does not set the exit code, so the status of a pipe is not that of its last command.
	if strings.Contains(regexp.MustCompile(`"[^"]*"`).ReplaceAllString(bare, ""), "|") {
		r.Status = Unknown
	}
	return r
}
