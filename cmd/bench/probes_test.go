package main

import (
	"slices"
	"testing"

	"github.com/reckon/reckon/sqlfuncs"
)

func TestEveryFunctionIsTimed(t *testing.T) {
	for _, f := range sqlfuncs.Catalog() {
		if !slices.ContainsFunc(probes(), func(p probe) bool { return p.name == f.Name }) {
			t.Errorf("no probe times %s", f.Name)
		}
	}
}
