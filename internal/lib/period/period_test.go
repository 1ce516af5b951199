package period_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/lib/period"
)

func TestAPeriodEndsWithItsLastDay(t *testing.T) {
	zone := time.FixedZone("", -8*3600)
	for lastDay, spellings := range map[string][]string{
		"2027-03-31": {
			"2027-03-31", "2027/3/31", "2027.03.31", "20270331", " 2027-03-31\r\n", "\uFEFF2027-03-31", "2027年3月31日",
			"31 March 2027", "31st of March, 2027", "31-MAR-2027", "March 31st, 2027", "Mar. 31 2027", "Wednesday, 31 Mar 2027",
			"31/03/2027", "3/31/2027", "31.3.2027", "until 2027-03-31",
			"2027-03", "March 2027", "03/2027", "end of March 2027", "Q1 2027", "2027-Q1", "2027q1",
		},
		"2027-05-05": {"05/05/2027"},
		"2027-09-30": {"Sept 2027"},
		"2027-12-31": {"2027", "end of 2027", "Q4 2027"},
		"2028-02-29": {"February 2028", "2028-02-29"},
	} {
		want, err := time.ParseInLocation(time.DateOnly, lastDay, zone)
		require.NoError(t, err)
		for _, text := range spellings {
			end, err := period.End(text, zone)
			require.NoError(t, err, text)
			assert.Equal(t, want.AddDate(0, 0, 1), end, text)
		}
	}
}

func TestWhatIsNoPeriodIsNotGuessed(t *testing.T) {
	_, err := period.End("03/04/2027", time.UTC)
	require.ErrorIs(t, err, period.ErrAmbiguous)
	for _, text := range []string{
		"", "soon", "next Friday", "March 31", "3/31/27", "2027-02-29", "2027-13", "Q5 2027", "31/31/2027", "0001",
		"when Ubuntu 2024 is gone", "after release 2026.1 ships", "2027-03-31T10:00:00Z",
	} {
		_, err := period.End(text, time.UTC)
		require.ErrorIs(t, err, period.ErrNoDate, text)
	}
}
