package prompt

import (
	"encoding/json"
	"fmt"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

func schema(entries []record.Entry) json.RawMessage {
	slot := func(n int) []byte {
		ids, _ := json.Marshal(guard.InSlot(entries, n)) // strings always marshal
		return ids
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{"strategy":{"type":"string","maxLength":%d},`+
		`"action1":{"type":"string","enum":%s},"action2":{"type":"string","enum":%s}},`+
		`"required":["strategy","action1","action2"],"additionalProperties":false}`, guard.StrategyLength, slot(1), slot(2))
}
