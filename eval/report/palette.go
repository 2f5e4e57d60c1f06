package report

import (
	"fmt"
	"strings"
)

// The colours are Okabe and Ito's, which colour-blind readers can tell apart.

// lineStyle has a colour for light paper and one for dark.
type lineStyle struct{ Colour, OnDark, Dashes string }

var lineStyles = []lineStyle{
	{"#0072b2", "#3d9be0", "none"}, {"#d55e00", "#d55e00", "7 3"}, {"#009e73", "#009e73", "2 3"}, {"#cc79a7", "#cc79a7", "9 3 2 3"},
	{"#e69f00", "#e69f00", "none"}, {"#56b4e9", "#56b4e9", "7 3"}, {"#1b1f24", "#e7eaee", "2 3"}, {"#8c8c8c", "#8c8c8c", "9 3 2 3"},
}

// fill is the colour of one of action.Uses, and of the text on it.
type fill struct{ Colour, Ink string }

var fills = []fill{{"#56b4e9", "#111"}, {"#c45500", "#fff"}, {"#0072b2", "#fff"}, {"#f0e442", "#111"}, {"#c9ced6", "#111"}, {"#cc79a7", "#111"}}

// paletteCSS has a class for each style and fill.
func paletteCSS() string {
	var b strings.Builder
	for i, s := range lineStyles {
		fmt.Fprintf(&b, ".report .s%d { --colour: light-dark(%s, %s); --dashes: %s; }\n", i, s.Colour, s.OnDark, s.Dashes)
	}
	for i, f := range fills {
		fmt.Fprintf(&b, ".report .f%d { --colour: %s; --on-colour: %s; }\n", i, f.Colour, f.Ink)
	}
	return b.String()
}
