package tsgo

import (
	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/binder"
	"github.com/microsoft/typescript-go/internal/core"
	"github.com/microsoft/typescript-go/internal/evaluator"
	"github.com/microsoft/typescript-go/internal/jsnum"
	"github.com/microsoft/typescript-go/internal/printer"
	"github.com/microsoft/typescript-go/internal/transformers"
	"github.com/microsoft/typescript-go/internal/transformers/jsxtransforms"
	"github.com/microsoft/typescript-go/internal/transformers/tstransforms"
)

// Erase prints a file as JavaScript, with calls of React.createElement for its JSX.
func Erase(file *ast.SourceFile) string {
	binder.BindSourceFile(file)
	compiler := &core.CompilerOptions{Target: core.ScriptTargetESNext, Jsx: core.JsxEmitReact, IsolatedModules: core.TSTrue}
	references := binder.NewReferenceResolver(compiler, binder.ReferenceResolverHooks{})
	options := &transformers.TransformOptions{
		Context:         printer.NewEmitContext(),
		CompilerOptions: compiler,
		Resolver:        references,
		EmitResolver:    &resolver{references: references, members: map[*ast.Node]evaluator.Result{}},
	}
	file = tstransforms.NewTypeEraserTransformer(options).TransformSourceFile(file)
	file = tstransforms.NewRuntimeSyntaxTransformer(options).TransformSourceFile(file)
	file = jsxtransforms.NewJSXTransformer(options).TransformSourceFile(file)
	layout := printer.PrinterOptions{RemoveComments: true, NewLine: core.NewLineKindLF}
	return printer.NewPrinter(layout, printer.PrintHandlers{}, options.Context).EmitSourceFile(file)
}

// resolver answers the few questions that those transformers have for the checker, which is too large to link.
type resolver struct {
	printer.EmitResolver
	references binder.ReferenceResolver
	members    map[*ast.Node]evaluator.Result
}

func (r *resolver) GetJsxFactoryEntity(*ast.Node) *ast.Node         { return nil }
func (r *resolver) GetJsxFragmentFactoryEntity(*ast.Node) *ast.Node { return nil }

func (r *resolver) GetReferencedExportContainer(name *ast.Node, prefixLocals bool) *ast.Node {
	return r.references.GetReferencedExportContainer(name, prefixLocals)
}

func (r *resolver) GetEnumMemberValue(member *ast.Node) evaluator.Result {
	if value, known := r.members[member]; known {
		return value
	}
	earlier := map[string]evaluator.Result{}
	evaluate := evaluator.NewEvaluator(func(name, _ *ast.Node) evaluator.Result {
		if name.Kind == ast.KindIdentifier {
			return earlier[name.Text()]
		}
		return evaluator.Result{}
	}, ast.OEKParentheses)
	value := evaluator.Result{Value: jsnum.Number(-1)}
	for _, each := range member.Parent.Members() {
		if each.Initializer() != nil {
			value = evaluate(each.Initializer(), each)
		} else if last, ok := value.Value.(jsnum.Number); ok {
			value = evaluator.Result{Value: last + 1}
		}
		r.members[each], earlier[ast.GetTextOfPropertyName(each.Name())] = value, value
	}
	return r.members[member]
}
