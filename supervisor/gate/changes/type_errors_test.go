package changes

import (
	"strings"
	"testing"

	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

func TestAnAutofixThatWouldNotCompileIsHeld(t *testing.T) {
	const (
		last     = "xs[xs.length - 1] ==> xs.at(-1)"
		argument = "g(undefined) ==> g()"
		record   = "{ [key: string]: T } ==> Record<string, T>"
	)
	for _, c := range []struct{ code, fix, held string }{
		{"export const f = (xs: Date[]) => FIX.getTime();", last, "`xs.at` may give undefined"},
		{"export const f = (xs: Date[]): Date => FIX;", last, "may give undefined"},
		{"export const f = (xs: Date[]) => { const x = FIX; return x.getTime(); };", last, "may give undefined"},
		{"export const f = (xs: Date[][]) => { const [x] = FIX; return x; };", last, "may give undefined"},
		{"export const f = (xs: Date[]) => { const x = FIX; return x ? x.getTime() : 0; };", last, ""},
		{"export const f = (xs: Date[]): Date | undefined => FIX;", last, ""},
		{"export const f = (xs: Date[], ys: Date[]) => ys.includes(FIX);", last, "may give undefined"},
		{"export const f = (xs: Date[]) => FIX!.getTime();", last, ""},
		{"const g = (a: unknown) => [a]; export const f = () => FIX;", argument, "`g` needs another argument"},
		{"const g = (a?: unknown) => [a]; export const f = () => FIX;", argument, ""},
		{"const g = (a: number | void) => [a]; export const f = () => FIX;", argument, ""},
		{"export type T = string | FIX;", record, "`T` names itself in a Record"},
		{"export type T = string | U; type U = FIX;", record, "`U` names itself in a Record"},
		{"export type T = { children: FIX };", record, ""},
		{"export type U<T> = FIX;", record, ""},
		{"interface Record { id: number } export type U<T> = FIX;", record, "`Record` is the file's own type here"},
		{"export type U<Array> = FIX;", "Array[] ==> Array<Array>", "`Array` is the file's own type here"},
		{"const Record = 1; export type U<T> = FIX;", record, ""},
	} {
		old, now, _ := strings.Cut(c.fix, " ==> ")
		candidate := toolCandidate("a.ts", strings.Replace(c.code, "FIX", old, 1)+" ==> "+strings.Replace(c.code, "FIX", now, 1))
		candidate.Facts = func(_, _ *syntax.File) prove.Facts {
			return prove.Facts{Unpublished: true, Acyclic: true, Checked: true, StrictNullChecks: true}
		}
		r := FromAutofix(candidate)
		if held := len(r.Dropped) > 0; held != (c.held != "") || held && !strings.Contains(r.Dropped[0].Reason, c.held) {
			t.Errorf("%s: want %q, got %+v", candidate.After, c.held, r.Dropped)
		}
	}
}
