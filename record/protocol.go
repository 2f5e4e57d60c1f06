package record

// Protocol holds ofb's own settings that can change a score, by name. The loop,
// the task and the agent each give theirs. No flag sets them: a new ofb may.
type Protocol map[string]int
