package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// viewFlags decide which findings a command sees in a file, and which files are in scope at all.
var viewFlags = []string{"exclude-rule", "severity", "exclude", "type-aware", "type-check"}

// givenFlags returns those of these flags that the user gave, for another command to get too.
func givenFlags(c *cobra.Command, names ...string) []string {
	var words []string
	for _, name := range names {
		flag := c.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
			if len(values) == 0 {
				values = []string{""}
			}
		}
		for _, value := range values {
			if flag.NoOptDefVal != "" && value == flag.NoOptDefVal {
				words = append(words, "--"+name)
			} else {
				words = append(words, "--"+name+"="+value)
			}
		}
	}
	return words
}

// linterArgs returns "--" and what the user gave after it, if they did.
func linterArgs(c *cobra.Command) []string {
	if at := c.ArgsLenAtDash(); at >= 0 {
		return append([]string{"--"}, c.Flags().Args()[at:]...)
	}
	return nil
}
