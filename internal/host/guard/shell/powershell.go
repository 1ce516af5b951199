package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

type respelling struct {
	from *regexp.Regexp
	to   string
}

var respellings = sync.OnceValue(func() []respelling {
	return []respelling{
		{regexp.MustCompile("`\r?\n"), " "},
		{regexp.MustCompile(`\\`), "/"},
		{regexp.MustCompile(`(?i)\[(?:System\.)?Environment\]::SetEnvironmentVariable\(\s*['"](\w+)['"][^)]*\)`), "$1="},
		{regexp.MustCompile(`(?i)\$(?:env:)?(\w+)\s*=\s*`), "$1="},
		{regexp.MustCompile(`(?i)\$env:(\w+)`), "$${$1}"},
		{regexp.MustCompile(`(?m)(^|[;|])\s*&\s`), "$1"}, // the call operator
		{regexp.MustCompile(`(?i)\.exe\b`), ""},
	}
})

// FromPowerShell respells a PowerShell command for Read, as far as its plain statements go.
func FromPowerShell(command string) string {
	for _, r := range respellings() {
		command = r.from.ReplaceAllString(command, r.to)
	}
	return command
}

// cmdlet notes what one of PowerShell's commands does.
func (s scope) cmdlet(name string, args arguments) {
	switch strings.ToLower(name) {
	case "set-location", "push-location":
		s.cd(append(args.paths(), s.get("HOME"))[0])
	case "set-content", "add-content", "clear-content", "out-file", "tee-object", "new-item", "set-item":
		paths := args.paths()
		s.write(s.files(paths[:min(1, len(paths))])...)
	case "remove-item", "del", "ri", "rd":
		s.remove(s.files(args.paths())...)
	case "copy-item", "copy":
		s.transfer("cp", args.paths())
	case "move-item", "move":
		s.transfer("mv", args.paths())
	}
}

// files returns the paths that name files. The others name variables, which it notes as changed.
func (s scope) files(paths []string) (files []string) {
	for _, path := range paths {
		if variable, found := strings.CutPrefix(strings.ToUpper(path), "ENV:"); found {
			s.Changed = append(s.Changed, strings.TrimPrefix(variable, "/"))
		} else {
			files = append(files, path)
		}
	}
	return files
}

// paths returns a cmdlet's operands, without the values of the parameters that name no file.
func (a arguments) paths() []string {
	lower := slices.Clone(a)
	for i, arg := range lower {
		if isOption(arg) {
			lower[i] = strings.ToLower(arg)
		}
	}
	return lower.without("-value", "-encoding", "-itemtype", "-inputobject", "-erroraction", "-filter", "-include", "-exclude").operands()
}
