package shell

import (
	"errors"
	"io"

	"github.com/reckon/reckon/internal/host"
)

var errNoWorkbooks = errors.New("this build cannot write workbooks")

type workbook struct{}

func newWorkbook() *workbook                                       { return &workbook{} }
func (*workbook) close()                                           {}
func (*workbook) write(io.Writer) error                            { return errNoWorkbooks }
func (*redirect) addSheet(host.Stmt, []string, []host.Value) error { return errNoWorkbooks }

func (s *Shell) guardFormula(text string) string { return text }
