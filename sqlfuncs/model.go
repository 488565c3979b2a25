package sqlfuncs

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/kinds"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/source"
	"github.com/reckon/reckon/schema"
)

// predictor is a payload that predict, predict_rows and model_sql serve.
type predictor = kinds.Predictor

// DecodeModel reads and checks a model's text.
func DecodeModel(text string) (schema.Model, kinds.Model, error) {
	envelope, err := schema.Decode(text)
	if err != nil {
		return schema.Model{}, kinds.Model{}, err
	}
	kind, err := kinds.Named(envelope.Kind)
	if err != nil {
		return schema.Model{}, kinds.Model{}, err
	}
	decoded, err := kind.Decode(envelope.Payload)
	if err != nil {
		return schema.Model{}, kinds.Model{}, schema.Damaged(err)
	}
	envelope.Payload = nil
	return envelope, decoded, nil
}

// model is a decoded model.
type model struct {
	schema.Model
	// kind answers what differs between kinds of model, for this payload.
	kind    kinds.Model
	payload kinds.Payload
	text    string
	inputs  *inputs // made on first use
}

// fitted returns a fit's result: the payload in an envelope that records the
// source in argument 0, the options and this call's notes. The fit learnt from
// the given number of the table's rows.
func (c *call) fitted(kind, target string, table *source.Table, rows int, payload kinds.Payload) (host.Value, error) {
	note.Sort(c.notes)
	envelope := schema.Model{
		Kind: kind, Source: c.args[0].String(), Target: target, Options: []byte(c.opts.JSON()),
		Rows: rows, Skipped: table.All.Rows - rows, Digest: source.Digest(table.All), Notes: c.notes,
	}
	for _, column := range table.All.Columns {
		envelope.Columns = append(envelope.Columns, schema.Column{Name: column.Name, Categorical: column.Categorical})
	}
	if m, ok := payload.(*regress.Model); ok {
		profileInputs(&envelope, m, table)
	}
	var err error
	if envelope.Payload, err = json.Marshal(payload); err != nil {
		return host.Null, fmt.Errorf("the fit overflowed (%w); rescale columns whose values are extremely large or small", err)
	}
	text, err := envelope.Encode()
	return host.Text(text), err
}

// decode returns the model with the given text, which may be borrowed.
func (s *session) decode(text string) (*model, error) {
	for _, m := range s.models {
		if m.text == text {
			return m, nil
		}
	}
	envelope, decoded, err := DecodeModel(text)
	if err != nil {
		return nil, err
	}
	m := &model{Model: envelope, kind: decoded, payload: decoded.Payload, text: strings.Clone(text)}
	s.models = remember(s.models, m, 4)
	return m, nil
}

// resolvedModels are the models that one statement has used. They end with the
// statement, so a name never outlives a rollback or another connection's save.
type resolvedModels struct {
	byArgument map[string]*model
	bytes      int
	saves      int
	// The last argument and its model spare hashing a long text for each row.
	last      *model
	lastText  string
	lastStamp uint64
}

// model returns the model in argument 0: its text, or a saved name.
func (c *call) model() (*model, error) {
	r := &c.resolved
	if r.byArgument == nil || r.saves != c.saves || r.bytes > 2*schema.MaxModelBytes {
		*r = resolvedModels{byArgument: map[string]*model{}, saves: c.saves}
	}
	if r.last != nil && c.stamp != 0 && c.stamp == r.lastStamp {
		return r.last, nil
	}
	argument, err := c.text(0)
	if err != nil {
		return nil, err
	}
	if r.last == nil || argument != r.lastText {
		m := r.byArgument[argument]
		if m == nil {
			if m, err = c.resolve(argument); err != nil {
				return nil, err
			}
		}
		r.last, r.lastText = m, m.text
		if !schema.IsModel(argument) {
			r.lastText = strings.Clone(argument)
		}
		r.byArgument[r.lastText] = m
	}
	r.lastStamp = c.stamp
	return r.last, nil
}

func (c *call) resolve(argument string) (m *model, err error) {
	if !schema.IsModel(argument) {
		if argument, err = schema.Load(c.conn, argument, 0); err != nil {
			return nil, err
		}
	}
	c.resolved.bytes += len(argument)
	return c.decode(argument)
}

// modelOf returns the model in argument 0 and its payload, which must be a T.
// wanted says what that is, as in "a model from kmeans_fit".
func modelOf[T kinds.Payload](c *call, wanted string) (m *model, payload T, err error) {
	if m, err = c.model(); err != nil {
		return nil, payload, err
	}
	payload, ok := m.payload.(T)
	if !ok {
		return nil, payload, fmt.Errorf("this model comes from %s_fit, and the function needs %s", m.Kind, wanted)
	}
	return m, payload, nil
}
