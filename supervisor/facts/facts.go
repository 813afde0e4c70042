// Package facts finds out what a proof may know about the project around a file. It reads files when
// first asked about them, and starts no process. Whatever it cannot find out, it does not claim.
package facts

import (
	"math"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/source"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/typecheck"
)

// Options say what else looks at a change.
type Options struct {
	// Compiles reports whether the compiler checks a change to a file, and finds no error in that file. It is asked only
	// about the files of a tsconfig that has a compiler installed. Nil means that no compiler runs.
	Compiles func(file string) bool
	// Hook says that the project has to pass its own type check with no compiler to ask, and that someone is waiting.
	Hook bool
	// Texts stand in for what some scripts hold on disk.
	Texts map[string][]byte
}

// hookBytes is how much source the hook may parse to follow imports.
const hookBytes = 1 << 20

// Project holds what is known so far. It is safe for concurrent use.
type Project struct {
	root    string
	files   []string
	options Options

	mu        sync.Mutex
	layout    func() *typecheck.Layout
	modules   map[string]*module // by absolute path
	trees     treeCache
	reaches   map[*module]*reach
	resolved  map[importIn][]*module
	manifests map[string]*manifest
	budget    int // bytes that may still be parsed
	python    pythonIndex
}

// New reads nothing yet. files lists all that git does not ignore, relative to root and with slashes.
func New(root string, files []string, options Options) *Project {
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	p := &Project{root: root, files: files, options: options, modules: map[string]*module{}, reaches: map[*module]*reach{}, budget: math.MaxInt}
	p.manifests, p.resolved = map[string]*manifest{}, map[importIn][]*module{}
	p.layout = sync.OnceValue(func() *typecheck.Layout { return typecheck.NewLayout(root, files) })
	if options.Hook {
		p.budget = hookBytes
	}
	return p
}

// Changed says that files have new bytes on disk.
func (p *Project) Changed(files ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, file := range files {
		if m := p.modules[p.abs(file)]; m != nil && m.read {
			*m = module{path: m.path}
			clear(p.reaches)
		}
		p.trees.take(p.abs(file))
		delete(p.python.loadings, p.abs(file))
		if p.python.takes != nil && path.Ext(file) == ".py" {
			p.noteUses(file)
		}
	}
}

// Of returns the facts that hold for each of some versions of a JavaScript or TypeScript file: as a rule, its text and a
// candidate.
func (p *Project) Of(file string, versions ...*syntax.File) prove.Facts {
	headers := lists.Map(versions, headerOf)

	p.mu.Lock()
	defer p.mu.Unlock()
	self := p.module(p.abs(file))
	leadsBack := func(h header) bool {
		return h.opaque || slices.ContainsFunc(h.imports, func(name string) bool { return p.leadsBack(self, name) })
	}
	facts := prove.Facts{
		Unpublished: !p.options.Hook && !p.layout().Published(file),
		Acyclic:     len(headers) > 0 && !slices.ContainsFunc(headers, leadsBack),
		Inert:       func(specifier string) bool { return p.inert(self, specifier) },
		Source:      p.source(self),
	}
	if len(headers) > 0 && !slices.ContainsFunc(headers, func(h header) bool { return h.format != headers[0].format }) {
		facts.Format = headers[0].format
	}

	governing := p.layout().Governing(file)
	facts.Emit = emitOf(governing)
	facts.NoCompiler = p.options.Hook && len(governing) > 0
	if facts.Format == prove.ESModule && slices.Contains([]string{".ts", ".tsx"}, path.Ext(file)) && !p.staysModule(file, governing) {
		facts.Format = prove.UnknownFormat
	}
	if !facts.Acyclic && facts.Format == prove.ESModule {
		facts.Idle = p.idle(self, versions, headers)
	}
	optedOut := slices.ContainsFunc(versions, func(version *syntax.File) bool { return strings.Contains(version.Text, "@ts-nocheck") })
	if p.options.Compiles == nil || p.options.Hook || optedOut || !slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, path.Ext(file)) {
		return facts
	}
	for _, config := range governing {
		if o := config.Options; config.Compiles && o != nil && !o.NoCheck && p.options.Compiles(file) {
			facts.Checked = true
			facts.StrictNullChecks = facts.StrictNullChecks || or(o.StrictNullChecks, o.Strict)
			facts.NoUncheckedIndexedAccess = facts.NoUncheckedIndexedAccess || o.NoUncheckedIndexedAccess
		}
	}
	return facts
}

func (p *Project) abs(file string) string { return filepath.Join(p.root, file) }

func or(option *bool, otherwise bool) bool {
	if option == nil {
		return otherwise
	}
	return *option
}

// staysModule reports whether the compiler keeps a file's imports. In CommonJS each runs where it stands, and not first.
func (p *Project) staysModule(file string, governing []typecheck.Governing) bool {
	return len(governing) > 0 && !slices.ContainsFunc(governing, func(config typecheck.Governing) bool {
		switch o := config.Options; {
		case o == nil:
			return true
		case strings.HasPrefix(o.Module, "node"):
			var manifest struct{ Type string }
			return source.ReadJSON(project.Above(filepath.Dir(p.abs(file)), "package.json"), &manifest) != nil || manifest.Type != "module"
		default:
			return o.Module != "preserve" && !strings.HasPrefix(o.Module, "es")
		}
	})
}

// emitOf returns nil unless every way of building the file agrees.
func emitOf(governing []typecheck.Governing) *prove.Emit {
	var agreed *prove.Emit
	for _, config := range governing {
		o := config.Options
		if o == nil {
			return nil
		}
		emit := &prove.Emit{
			VerbatimModuleSyntax:    o.VerbatimModuleSyntax || o.PreserveValueImports,
			PreserveImports:         o.ImportsNotUsedAsValues != "" && !strings.EqualFold(o.ImportsNotUsedAsValues, "remove"),
			EmitDecoratorMetadata:   o.EmitDecoratorMetadata,
			UseDefineForClassFields: or(o.UseDefineForClassFields, hasClassFields(o)),
			IsolatedModules:         o.IsolatedModules || o.VerbatimModuleSyntax,
		}
		for _, factory := range []string{o.JSXFactory, o.JSXFragmentFactory, o.ReactNamespace} {
			if name, _, _ := strings.Cut(factory, "."); name != "" {
				emit.JSXNames = append(emit.JSXNames, name)
			}
		}
		// Node keeps every import when it strips types itself, whatever the tsconfig says.
		mayBeStripped := o.ErasableSyntaxOnly || o.RewriteRelativeImportExtensions || o.AllowImportingTsExtensions && strings.HasPrefix(o.Module, "node")
		// Some tools apply a tsconfig to a file that it leaves out, and others use their defaults.
		unlikeDefaults := emit.VerbatimModuleSyntax || emit.PreserveImports || emit.EmitDecoratorMetadata || !emit.UseDefineForClassFields
		if mayBeStripped && !emit.VerbatimModuleSyntax || !config.Names && unlikeDefaults || agreed != nil && !reflect.DeepEqual(agreed, emit) {
			return nil
		}
		agreed = emit
	}
	return agreed
}

// hasClassFields reports whether the target is ES2022 or later.
func hasClassFields(o *typecheck.Options) bool {
	if o.Target == "" {
		return strings.HasPrefix(o.Module, "node")
	}
	return o.Target == "esnext" || len(o.Target) == len("es2022") && o.Target >= "es2022"
}
