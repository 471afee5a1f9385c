package main

import "testing"

func TestBothWaysAgree(t *testing.T) {
	if err := run(); err != nil {
		t.Fatal(err)
	}
}
