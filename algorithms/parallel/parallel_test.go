package parallel

import (
	"context"
	"strings"
	"testing"
)

func TestAPanicInAnyGoroutineBecomesAnError(t *testing.T) {
	err := For(context.Background(), 100, func(i int) error {
		if i >= 40 {
			panic(i)
		}
		return nil
	})
	if err == nil || !strings.HasSuffix(err.Error(), ": 40") {
		t.Errorf("got %v, want the first panic as an error", err)
	}
}
