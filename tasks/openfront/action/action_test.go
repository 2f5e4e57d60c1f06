package action

import "testing"

func TestKinds(t *testing.T) {
	for id, want := range map[string]string{
		"boat:neutral-largest:100": "expand Expand sea", "boat:p2:100": "boat Combat sea", "expand:neutral:25": "expand Expand land",
		"expand": "expand Expand land", "hold:2": "hold Hold hold", "nuke:MIRV:p1": "nuke Build gold", "retreat:p1": "retreat Other order",
	} {
		if got := Kind(id) + " " + Use(id) + " " + Means(id); got != want {
			t.Errorf("%s is %s, want %s", id, got, want)
		}
	}
}
