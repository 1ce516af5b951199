// Package importers carries memories into and out of a project. It recognises a source, reads it
// without changing it, and offers its items to the service in batches. Redaction and dedup are the
// service's, as for any other write. docs/importing.md says how each source maps.
package importers

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/rpc"
	"daybook/internal/lib/pack"
	"daybook/internal/project"
	"daybook/tools/importers/internal/markdown"
	"daybook/tools/importers/internal/records"
	"daybook/tools/importers/internal/source"
)

const (
	// A batch is as long as one write of dedup, and leaves room in the request for the caller.
	batchItems, batchBytes = 500, rpc.MaxPayload - 64<<10
	// An item is a record and its notes.
	itemBytes = events.MaxRecordBytes + 64<<10
)

// ErrAllSkipped comes with the report on a source none of whose items could be read.
var ErrAllSkipped = errors.New("none of its items can be a memory")

// Options configure Import.
//
// Deprecated: It names internal types. Run "daybook import" instead.
type Options struct {
	Project project.Project
	Stdin   io.Reader // what the path "-" stands for

	// From and Sensitive choose among the rows of claude-mem's database.
	From      []string
	Sensitive bool

	// Offer hands a batch to the service, and returns what became of each item.
	Offer    func(items []api.Portable, last bool) ([]api.Imported, error)
	Progress func(done, total int)
}

// Import takes in the source at path. An error after the first batch comes with the report so far.
//
// Deprecated: It names internal types. Run "daybook import" instead.
func Import(ctx context.Context, path string, o Options) (api.ImportReport, error) {
	kind, items, err := read(ctx, path, o)
	if err == nil && len(items) == 0 && kind != kindExport { // an empty store has an empty export
		err = fmt.Errorf("it was read as %s, and holds nothing to import", kind)
	}
	if err != nil {
		return api.ImportReport{Kind: kind, Items: []api.Imported{}}, err
	}
	return offer(kind, items, o)
}

func offer(kind string, items []source.Item, o Options) (api.ImportReport, error) {
	report := api.ImportReport{Kind: kind, Items: []api.Imported{}}
	sizes := vet(items)
	for done := 0; done < len(items); {
		o.Progress(done, len(items))
		var batch []api.Portable
		end := done
		for size := 0; end < len(items) && len(batch) < batchItems && size+sizes[end] <= batchBytes; end++ {
			if items[end].Skipped == nil {
				batch, size = append(batch, items[end].Portable), size+sizes[end]
			}
		}
		results, err := o.Offer(batch, end == len(items))
		if err != nil {
			return report, err
		}
		for ; done < end; done++ {
			item, result := items[done], api.Imported{Status: api.StatusSkipped}
			if item.Skipped != nil {
				result.Reason = item.Skipped.Error()
			} else {
				result, results = results[0], results[1:]
			}
			result.Item, result.Warnings, result.Reason = item.Name, item.Warnings, strings.ReplaceAll(result.Reason, "\n", "; ")
			report.Add(result)
		}
	}
	if len(items) > 0 && slices.Max(sizes) == 0 {
		return report, ErrAllSkipped
	}
	return report, nil
}

// vet skips the items that cannot be offered, and returns the encoded size of each of the others.
func vet(items []source.Item) []int {
	sizes, first := make([]int, len(items)), map[string]string{}
	for i := range items {
		item := &items[i]
		if item.Skipped != nil {
			continue
		}
		data, err := pack.Marshal(&item.Portable)
		switch other, repeated := first[item.Notes.Source]; {
		case err != nil:
			item.Skipped = err
		case len(data) > itemBytes:
			item.Skipped = events.ErrTooLarge
		case repeated:
			item.Skipped = fmt.Errorf("it is the same memory as %s", other)
		default:
			sizes[i], first[item.Notes.Source] = len(data), item.Name
		}
	}
	return sizes
}

// Export writes memories as JSON Lines, which Import reads, or else as Markdown for people.
//
// Deprecated: It names internal types. Run "daybook export" instead.
func Export(w io.Writer, memories []api.Portable, asMarkdown bool) error {
	write, out := records.WriteLines, bufio.NewWriter(w)
	if asMarkdown {
		write = markdown.Write
	}
	return errors.Join(write(out, memories), out.Flush())
}
