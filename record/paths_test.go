package record

import "testing"

func TestWithoutFolders(t *testing.T) {
	for text, want := range map[string]string{
		`File "/Users/Ann Lee/bot/agent.py", line 3`: `File "agent.py", line 3`,
		"ckpt:/home/ann/w.pt,`~/runs/b` ../up/c":     "ckpt:w.pt,`b` c",
		`at file:///home/ann/a.mjs:3`:                `at a.mjs:3`,
		`C:\Program Files (x86)\bot\a.py`:            `a.py`,
		`'C:\\Users\\ann\\a.py' \\server\share\b`:    `'a.py' b`,
		`/home/ann/a.py and /home/ann/b.py`:          `a.py and b.py`,
		`one\n/home/ann/two`:                         `one\ntwo`,
	} {
		if got := WithoutFolders(text); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
	const plain = `attack / defend 50/50, and/or 3 /tick, n/a/b, 5%/s/tile: https://example.com/a/b "\n\t"`
	if got := WithoutFolders(plain); got != plain {
		t.Errorf("plain text became %s", got)
	}
}

func TestAnOutsideAgentsClaimLosesItsFoldersWhereverItIsRepeated(t *testing.T) {
	const said, cut = `{"strategy": "see\n\/home\/ann\/w.pt", "n": 1.0}`, `{"strategy": "see\nw.pt", "n": 1.0}`
	step := Step{
		Offer: Offer{Observation: []byte(said)}, Plan: &Plan{Claim: "see\n/home/ann/w.pt"},
		Attempts: []Attempt{{Request: said, Response: said, Reply: Reply{Text: said}}},
	}.Portable()
	if a := step.Attempts[0]; string(step.Offer.Observation) != cut || a.Request != cut || a.Response != cut || a.Reply.Text != cut || step.Plan.Claim != "see\nw.pt" {
		t.Errorf("got %+v and %+v", step, step.Plan)
	}
}
