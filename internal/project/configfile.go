package project

import (
	"bytes"
	"iter"
	"strings"

	"github.com/go-git/gcfg/v2/scanner"
	"github.com/go-git/gcfg/v2/token"
)

// unquoter decodes a literal that the scanner has accepted. A quote only protects spaces and comment signs.
var unquoter = strings.NewReplacer(`"`, "", `\"`, `"`, `\\`, `\`, `\n`, "\n", `\t`, "\t", `\b`, "\b", "\\\n", "")

// configEntries returns the settings in a git configuration file, up to its first fault, with keys as
// "git config" spells them. It uses only gcfg's scanner, since the rest links encoding/gob, which would add
// half a millisecond to every hook.
func configEntries(text []byte) iter.Seq2[string, string] {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	return func(yield func(key, value string) bool) {
		var s scanner.Scanner
		file, err := token.NewFileSet().AddFile("", 1, len(text))
		if err != nil || s.Init(file, text, nil, 0) != nil {
			return
		}
		var section, name string
		for previous := token.EOL; ; {
			_, kind, literal, err := s.Scan()
			switch {
			case err != nil || s.ErrorCount > 0 || kind == token.EOF:
				return
			case kind == token.IDENT && previous == token.LBRACK:
				section = strings.ToLower(literal)
			case kind == token.IDENT:
				name = strings.ToLower(literal)
			case kind == token.STRING && previous == token.ASSIGN:
				if !yield(section+"."+name, unquoter.Replace(strings.TrimSpace(literal))) {
					return
				}
			case kind == token.STRING:
				section += "." + unquoter.Replace(literal)
			}
			previous = kind
		}
	}
}
