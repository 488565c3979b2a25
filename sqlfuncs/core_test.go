package sqlfuncs_test

import (
	"testing"

	"github.com/reckon/reckon/internal/sqltest"
)

func TestUnknownModelIsNamed(t *testing.T) {
	db := sqltest.Open(t)
	db.WantError("SELECT predict('effort', 'a', 1)", "predict: no model is saved as \"effort\"")
	db.WantError("SELECT * FROM predict_rows('effort', 't')", "predict_rows: no model is saved")
	db.WantError("SELECT * FROM predict_rows('effort')", "predict_rows(model, source [, options])")
}
