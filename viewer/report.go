package viewer

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/ofb-project/ofb/eval/report"
	"github.com/ofb-project/ofb/record/store"
)

// linkTo is the address of one run, or of the list narrowed to several. No ID has a dot.
func linkTo(runs []string) string {
	if len(runs) == 1 {
		return "#/run/" + runs[0]
	}
	return "#/?ids=" + strings.Join(runs, ".")
}

// serveReport sends the report of ?eval, or of every match, as `ofb report` draws it.
func serveReport(st *store.Store, w http.ResponseWriter, r *http.Request) error {
	scores, err := report.Load(st, r.URL.Query().Get("eval"))
	if err != nil {
		return err
	}
	var article bytes.Buffer
	if err := scores.Article(&article, linkTo); err != nil {
		return err
	}
	send(w, "text/html; charset=utf-8", article.Bytes())
	return nil
}

var reportStyle = report.CSS + ".report { font-family: inherit; font-size: 14px }"

func serveReportStyle(w http.ResponseWriter, _ *http.Request) {
	fail(w, sendJSON(w, reportStyle))
}

func serveEvaluations(st *store.Store, w http.ResponseWriter, _ *http.Request) error {
	names, err := st.Evaluations()
	if err != nil {
		return err
	}
	return sendJSON(w, names)
}
