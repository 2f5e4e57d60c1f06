package prompt

import (
	"encoding/json"
	"fmt"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
)

// schema is that of a reply, which has a message if there is anyone to address.
func schema(entries []record.Entry, addressees []string) json.RawMessage {
	list := func(words []string) []byte {
		text, _ := json.Marshal(words) // strings always marshal
		return text
	}
	talks := addressees != nil
	return fmt.Appendf(nil, `{"type":"object","properties":{"strategy":{"type":"string","maxLength":%d},`+
		`"action1":{"type":"string","enum":%s},"action2":{"type":"string","enum":%s}%s},`+
		`"required":["strategy","action1","action2"%s],"additionalProperties":false}`,
		guard.StrategyLength, list(guard.InSlot(entries, 1)), list(guard.InSlot(entries, 2)),
		when(talks, `,"to":{"type":"string","enum":%s},"message":{"type":"string","maxLength":%d}`, list(addressees), guard.MessageLength),
		when(talks, `,"to","message"`))
}
