package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// API names a wire protocol.
type API string

// Claude Code speaks the first, Codex the second and Gemini CLI the third.
const (
	Anthropic API = "anthropic"
	OpenAI    API = "openai"
	Google    API = "google"
)

// Request is one request to the model.
type Request struct {
	API     API
	Number  int    // from 1, across all launches
	Body    []byte // as sent
	Header  http.Header
	Model   string
	Prompt  string   // the text of the user's messages
	Results []string // the text of each tool result so far, oldest first
	News    string   // all text since the model last spoke
	Tools   []string // the names of those on offer
}

// part is a message, an input item or a content block of either API.
type part struct {
	Type, Role, Text string
	Content, Output  parts
}

// parts is a list of them, for which both APIs also accept a bare string.
type parts []part

func (p *parts) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*p = parts{{}}
		return json.Unmarshal(data, &(*p)[0].Text)
	}
	return json.Unmarshal(data, (*[]part)(p))
}

func (p parts) text() string {
	var text strings.Builder
	for _, part := range p {
		text.WriteString(part.Text)
	}
	return text.String()
}

// all returns the text at every depth.
func (p part) all() string {
	var text strings.Builder
	text.WriteString(p.Text)
	for _, inner := range append(p.Content, p.Output...) {
		text.WriteString(inner.all())
	}
	return text.String()
}

func parseRequest(api API, body []byte) (Request, error) {
	if api == Google {
		return parseGemini(body)
	}
	var sent struct {
		Model           string
		Messages, Input parts
		Tools           []struct{ Name string }
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return Request{}, err
	}
	request := Request{API: api, Body: body, Model: sent.Model}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	for _, message := range append(sent.Messages, sent.Input...) {
		if request.News += message.all(); message.Role == "assistant" || strings.HasSuffix(message.Type, "_call") {
			request.News = ""
		}
		if strings.HasSuffix(message.Type, "_call_output") {
			request.Results = append(request.Results, message.Output.text())
		}
		if message.Role == "user" {
			request.Prompt += message.Content.text()
		}
		for _, block := range message.Content {
			if block.Type == "tool_result" {
				request.Results = append(request.Results, block.Content.text())
			}
		}
	}
	return request, nil
}

// InputTokens returns the input tokens that the answer to this request reports, CachedTokens among them.
func (r Request) InputTokens() int { return max(len(r.Body)/4, CachedTokens) }

// event is a server-sent event: its type, if the API has types, and its other fields as JSON.
type event struct{ kind, fields string }

func (e event) String() string {
	if e.kind == "" {
		return "data: {" + e.fields + "}\n\n"
	}
	return "event: " + e.kind + "\ndata: {" + strings.TrimSuffix(fmt.Sprintf(`"type":%q,%s`, e.kind, e.fields), ",") + "}\n\n"
}

func anthropicEvents(request Request, step Step) []event {
	var block, delta, stop string
	switch step := step.(type) {
	case Say:
		block, stop = `{"type":"text","text":""}`, "end_turn"
		delta = `{"type":"text_delta","text":` + encode(step) + `}`
	case Call:
		block, stop = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%s,"input":{}}`, request.Number, encode(step.Name)), "tool_use"
		delta = `{"type":"input_json_delta","partial_json":` + encode(encode(step.Input)) + `}`
	}
	return []event{
		{"message_start", fmt.Sprintf(`"message":{"id":"msg_%d","type":"message","role":"assistant","content":[],"model":%s,`+
			`"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":1}}`,
			request.Number, encode(request.Model), request.InputTokens()-CachedTokens, CachedTokens)},
		{"content_block_start", `"index":0,"content_block":` + block},
		{"content_block_delta", `"index":0,"delta":` + delta},
		{"content_block_stop", `"index":0`},
		{"message_delta", fmt.Sprintf(`"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`, stop, OutputTokens)},
		{"message_stop", ""},
	}
}

func openAIEvents(request Request, step Step) []event {
	var item string
	switch step := step.(type) {
	case Say:
		item = `"type":"message","role":"assistant","content":[{"type":"output_text","text":` + encode(step) + `}]`
	case Call:
		item = fmt.Sprintf(`"call_id":"call_%d","name":%s,`, request.Number, encode(step.Name))
		if freeform, ok := step.Input.(string); ok {
			item += `"type":"custom_tool_call","input":` + encode(freeform)
		} else {
			item += `"type":"function_call","arguments":` + encode(encode(step.Input))
		}
	}
	return []event{
		{"response.created", fmt.Sprintf(`"response":{"id":"resp_%d"}`, request.Number)},
		{"response.output_item.done", fmt.Sprintf(`"output_index":0,"item":{"id":"item_%d",%s}`, request.Number, item)},
		{"response.completed", fmt.Sprintf(`"response":{"id":"resp_%d","usage":{"input_tokens":%d,`+
			`"input_tokens_details":{"cached_tokens":%d},"output_tokens":%d,"total_tokens":%d}}`,
			request.Number, request.InputTokens(), CachedTokens, OutputTokens, request.InputTokens()+OutputTokens)},
	}
}
