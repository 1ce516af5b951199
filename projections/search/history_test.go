package search_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"daybook/projections/search"
)

// texts draws mostly from a few words, so that documents overlap and scores tie.
var texts = rapid.Custom(func(t *rapid.T) string {
	common := rapid.SampledFrom([]string{
		"the", "will", "willing", "use", "pool", "pools", "config", "configure", "connectionPool",
		"c++", "100", "订单库存", "알림을", "ฐานข้อมูล", "ｷｬｯｼｭ", "Zürich", "🚚", "\n", "\xff",
	})
	word := rapid.OneOf(common, common, common, rapid.StringN(0, 6, -1))
	return strings.Join(rapid.SliceOfN(word, 0, 12).Draw(t, "words"), " ")
})

var documents = rapid.Custom(func(t *rapid.T) search.Document {
	list := rapid.SliceOfN(texts, 0, 2)
	return search.Document{
		ID:     string([]byte{rapid.ByteRange(100, 200).Draw(t, "id")}),
		Title:  texts.Draw(t, "title"),
		Tags:   list.Draw(t, "tags"),
		Cues:   list.Draw(t, "cues"),
		Body:   list.Draw(t, "body"),
		Weight: rapid.SampledFrom([]float64{0, 0.5, 1}).Draw(t, "weight"),
		Active: rapid.Bool().Draw(t, "active"),
	}
})

// observation is all that a caller can see of an index.
type observation struct {
	search, recall, similar []search.Hit
	explanation             search.Explanation
	snapshot                []byte
	err                     error
}

func observe(x *search.Index, prompt string, d search.Document) observation {
	snapshot, err := x.MarshalBinary()
	found := x.Search(prompt, 10, nil)
	return observation{found, x.Recall(prompt, 3, nil), x.Similar(d, 3, nil), x.Explain(prompt, ids(found)), snapshot, err}
}

func TestResultsDependOnlyOnCurrentDocuments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, current := search.New(), map[string]search.Document{}
		for range rapid.SampledFrom([]int{0, 3, 20, 200}).Draw(t, "writes") {
			d := documents.Draw(t, "document")
			switch rapid.IntRange(0, 9).Draw(t, "write") {
			case 7, 8:
				x.Delete(d.ID)
				delete(current, d.ID)
			case 9:
				snapshot, err := x.MarshalBinary()
				require.NoError(t, err)
				require.NoError(t, x.UnmarshalBinary(snapshot))
			default:
				x.Put(d)
				current[d.ID] = d
			}
		}
		fresh := search.New()
		for _, id := range rapid.Permutation(slices.Sorted(maps.Keys(current))).Draw(t, "order") {
			fresh.Put(current[id])
		}
		for _, lines := range []int{1, 1, 20} {
			prompt := strings.Join(rapid.SliceOfN(texts, lines, lines).Draw(t, "prompt"), "\n")
			d := documents.Draw(t, "relative")
			require.Equal(t, observe(fresh, prompt, d), observe(x, prompt, d))
		}
	})
}

func TestSnapshotKeepsNoTraceOfWhatIsGone(t *testing.T) {
	x := indexOf(sentence("deleted", "zanzibar"), sentence("replaced", "quokka"))
	x.Delete("deleted")
	x.Put(sentence("replaced", "wombat"))
	snapshot, err := x.MarshalBinary()
	require.NoError(t, err)
	assert.Contains(t, string(snapshot), "wombat")
	for _, trace := range []string{"zanz", "quok", "deleted"} {
		assert.NotContains(t, string(snapshot), trace)
	}
}

func TestDamagedSnapshotIsRefused(t *testing.T) {
	snapshot, err := storeOf(loadLabelled(t).Memories[:3]).MarshalBinary()
	require.NoError(t, err)
	x := indexOf(sentence("kept", "wombat"))
	for i := range snapshot {
		flipped := slices.Clone(snapshot)
		flipped[i] ^= 1 << (i % 8)
		require.ErrorContains(t, x.UnmarshalBinary(flipped), "damaged", "flip at %d", i)
		require.ErrorContains(t, x.UnmarshalBinary(snapshot[:i]), "damaged", "cut at %d", i)
	}
	snapshot[len("daybook search\n")]++
	require.ErrorContains(t, x.UnmarshalBinary(resealed(snapshot)), "another version")
	assert.Equal(t, []string{"kept"}, ids(x.Search("wombat", 1, nil)))
}

// resealed gives a changed snapshot a checksum that fits.
func resealed(snapshot []byte) []byte {
	body := slices.Clone(snapshot[:max(0, len(snapshot)-crc32.Size)])
	return binary.BigEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

// A snapshot that passes its checksum by chance is refused, or gives an index that works.
func FuzzUnmarshalBinary(f *testing.F) {
	snapshot, err := indexOf(sentence("a", "connection pool"), sentence("b", "the pool")).MarshalBinary()
	require.NoError(f, err)
	for i := range snapshot {
		for _, b := range []byte{0, 0x7f, 0xff} {
			f.Add(slices.Concat(snapshot[:i], []byte{b}, snapshot[i+1:]))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		x := search.New()
		if x.UnmarshalBinary(resealed(data)) != nil {
			return
		}
		d := sentence("a", "connection wombat")
		x.Delete("b")
		x.Put(d)
		assert.Contains(t, ids(observe(x, "connection pool wombat", d).search), "a")
	})
}

func TestMemoryIsBoundedUnderReplacement(t *testing.T) {
	x := search.New()
	replace := func(from, to int) int64 {
		for i := from; i < to; i++ {
			x.Put(sentence(fmt.Sprint(i%50), fmt.Sprintf("build %d of shard%d failed in job%d", i, i, i)))
		}
		return heapInUse()
	}
	settled := replace(0, 30_000)
	assert.Less(t, replace(30_000, 90_000)-settled, int64(1<<20))
	assert.Len(t, x.Search("build", 100, nil), 50)
}
