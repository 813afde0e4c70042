package sametree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

// In these languages the words of the whole text stand for those of its comments. That also keeps keys in their order.

func readJSON(text []byte) (tree, error) {
	value, err := hujson.Parse(bytes.Clone(text))
	if err != nil {
		return tree{}, err
	}
	strict := fmt.Sprint(value.IsStandard()) // A first comment or trailing comma breaks most readers.
	value.Minimize()
	return tree{code: []string{value.String(), strict}, words: Words(string(text))}, nil
}

func readTOML(text []byte) (tree, error) {
	var value any
	if err := toml.Unmarshal(text, &value); err != nil {
		return tree{}, err
	}
	canonical, err := toml.Marshal(value)
	return tree{code: []string{string(canonical)}, words: Words(string(text))}, err
}

// A template's "{{ a }}" reads as nested mappings, and so does the "{ { a } }" that a formatter makes of it.
var templateAction = regexp.MustCompile(`(?m)^.*\{[{%].*$`)

func readYAML(text []byte) (tree, error) {
	t := tree{words: Words(string(text))}
	if bytes.Contains(bytes.ReplaceAll(text, []byte("${{"), nil), []byte("{{")) || bytes.Contains(text, []byte("{%")) {
		t.code = templateAction.FindAllString(string(text), -1)
	}
	var write func(*yaml.Node)
	write = func(node *yaml.Node) {
		// Quotes count even around a string: under YAML 1.1 a bare no is false.
		bare := node.Kind == yaml.ScalarNode && node.Style&^yaml.TaggedStyle == 0
		t.code = append(t.code, fmt.Sprint(node.Kind, bare, len(node.Content)), node.Tag, node.Anchor, node.Value)
		for _, child := range node.Content {
			write(child)
		}
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return t, nil
		} else if err != nil {
			return tree{}, err
		}
		write(&document)
	}
}
