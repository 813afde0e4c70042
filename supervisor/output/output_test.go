package output_test

import (
	"os/exec"
	"strings"
	"testing"

	"lintburn/supervisor/output"
)

func TestForeignTextCannotSteerATerminal(t *testing.T) {
	got := output.Block("| ", "a\x1b[2J\u009b\rb\u202e\r\n::error::é ##[group]\xff\n")
	if want := "| a\\x1b[2J\\u009b\\rb\\u202e\n| ::error::é ##[group]\ufffd\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestAShellReadsACommandBack(t *testing.T) {
	words := []string{"a b", "--check=$(id)", "it's", "", "app/[id]/*.ts", "new\nline", "--max-files=0"}
	printed, err := exec.Command("bash", "-c", `printf '%s\0' `+output.Command(words...)).Output()
	if err != nil || string(printed) != strings.Join(words, "\x00")+"\x00" {
		t.Errorf("got %q, %v", printed, err)
	}
}

func TestNumber(t *testing.T) {
	for n, want := range map[int]string{0: "0", 999: "999", 1000: "1,000", -123456: "-123,456", 1234567: "1,234,567"} {
		if got := output.Number(n); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
