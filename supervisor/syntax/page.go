package syntax

import (
	"regexp"
	"strings"
	"sync"
)

const tagRest = `(?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?>`

var (
	// A comment is matched so that a script inside it is passed over.
	pageTag       = lazyRegexp(`(?s)<!--.*?-->|</?(script|template|svelte:head)` + tagRest)
	scriptEnd     = lazyRegexp(`</script\s*>`)
	frontMatter   = lazyRegexp(`(?s)\A\x{FEFF}?\s*---[ \t]*\r?\n((?:.*?\n)??)[ \t]*---`)
	langAttribute = lazyRegexp(`\slang\s*=\s*["']?(\w+)`)
	typeAttribute = lazyRegexp(`\stype\s*=\s*["']?([^"'\s>]+)`)
)

// lazyRegexp keeps the cost of compiling out of the program's start.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// parsePage gives the root a Script for the front matter and each script block.
func (f *File) parsePage() error {
	astro := extension(f.Path) == ".astro"
	at := 0
	if found := frontMatter().FindStringSubmatchIndex(f.Text); astro && found != nil {
		if err := f.addScript(Span{found[2], found[3]}, "---", "ts"); err != nil {
			return err
		}
		at = found[1]
	}
	nested := 0 // a script inside a template or a head is markup
	for {
		found := pageTag().FindStringSubmatchIndex(f.Text[at:])
		if found == nil {
			return nil
		}
		tag := f.Text[at+found[0] : at+found[1]]
		at += found[1]
		switch {
		case found[2] < 0 || strings.HasSuffix(tag, "/>"):
		case strings.HasPrefix(tag, "</"):
			nested = max(nested-1, 0)
		case !strings.HasPrefix(tag, "<script"):
			nested++
		default:
			end := scriptEnd().FindStringIndex(f.Text[at:])
			if end == nil {
				return f.errorAt(at, "the script block is not closed")
			}
			if lang := scriptLanguage(tag, astro); lang != "" && nested == 0 {
				if err := f.addScript(Span{at, at + end[0]}, tag, lang); err != nil {
					return err
				}
			}
			at += end[1]
		}
	}
}

// scriptLanguage returns the extension for a block's code, or "" if it holds something else, such as JSON.
func scriptLanguage(tag string, astro bool) string {
	if kind := typeAttribute().FindStringSubmatch(tag); kind != nil && kind[1] != "module" && !strings.HasSuffix(kind[1], "script") {
		return ""
	}
	lang := langAttribute().FindStringSubmatch(tag)
	switch {
	case lang == nil && astro:
		return "ts"
	case lang == nil:
		return "js"
	}
	return map[string]string{"js": "js", "javascript": "js", "jsx": "jsx", "ts": "ts", "typescript": "ts", "tsx": "tsx"}[lang[1]]
}

func (f *File) addScript(code Span, opening, lang string) error {
	script := &Node{Kind: Script, Role: AsItem, Span: code, Outer: code, Text: opening, Parent: f.Root}
	f.Root.Children = append(f.Root.Children, script)
	return f.parseScript(script, "script.m"+lang)
}

// Markup returns the parts of a page before, between and after its scripts. For any other file it is nil.
func (f *File) Markup() []Span {
	if !f.Page {
		return nil
	}
	var parts []Span
	at := 0
	for _, script := range f.Root.Children {
		parts = append(parts, Span{at, script.Start})
		at = script.End
	}
	return append(parts, Span{at, len(f.Text)})
}

// MarkupMentions reports whether a page's markup may use a name of its scripts. It errs towards yes: case and hyphens
// are ignored, since <my-list> is MyList and v-focus is vFocus, and a part of a longer word counts.
func (f *File) MarkupMentions(name string) bool {
	return f.Page && strings.Contains(f.foldedMarkup(), foldName(name))
}

func (f *File) foldMarkup() string {
	var all strings.Builder
	for _, part := range f.Markup() {
		all.WriteString(foldName(f.Text[part.Start:part.End]) + "\n")
	}
	return all.String()
}

func foldName(text string) string { return strings.ToLower(strings.ReplaceAll(text, "-", "")) }
