package tracker

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Stage is a value of the view's column state.
type Stage string

// The stages.
const (
	Todo    Stage = "todo"
	Doing   Stage = "doing"
	Done    Stage = "done"
	Dropped Stage = "dropped"
)

// Stages lists them in the order of work.
var Stages = []Stage{Todo, Doing, Done, Dropped}

// commonStates holds the statuses, categories and resolutions that trackers start with or teams often add.
var commonStates = map[Stage]words{
	Todo: "To Do|Todo|Open|New|Backlog|Reopened|Triage|Selected for Development|Ready|Proposed|Approved|Planned|Unstarted|Not Started|Icebox",
	Doing: "In Progress|Doing|Active|Started|Committed|In Review|Review|Code Review|In Development|Testing|In Testing|In Test|QA|In QA|" +
		"Blocked|On Hold|Feedback|indeterminate",
	Done: "Done|Closed|Resolved|Complete|Completed|Fixed|Finished|Released|Deployed|Shipped|Delivered|Merged|Implemented|" +
		"Verified|Work finished|Acceptance tests pass|Fixed and verified",
	Dropped: "Dropped|Canceled|Cancelled|Removed|Rejected|Declined|Abandoned|Withdrawn|Obsolete|Cut|Duplicate|Won't Do|Won't Fix|Wontfix|" +
		"not_planned|Not Planned|Cannot Reproduce|Invalid|Not a Bug|Works as Designed|As Designed|" +
		"Out of Scope|Superseded|Not Needed|No Longer Needed|Not Required|Not Reproducible|Won't Implement",
}

// translatedStates continues commonStates in the languages of the headers.
var translatedStates = map[Stage]words{
	Todo: "Zu erledigen|Aufgaben|Offen|Neu|Tareas por hacer|Por hacer|Abierta|Nueva|À faire|A faire|Ouvert|Nouveau|Tarefas pendentes|A fazer|" +
		"Itens Pendentes|Aberto|Nova|Nuovo|Nieuw|Do zrobienia|Nowy|Nový|К выполнению|Сделать|Открыта|Новая|新規|新建",
	Doing: "In Arbeit|Wird ausgeführt|In Bearbeitung|En curso|En progreso|Comentarios|En cours|Commentaire|Em andamento|In elaborazione|" +
		"Commenti|In uitvoering|Terugkoppeling|W toku|Odpowiedź|Ve vývoji|Čeká se|" +
		"В работе|Нужен отклик|進行中|フィードバック|进行中|反馈",
	Done: "Fertig|Erledigt|Geschlossen|Behoben|Finalizada|Listo|Hecho|Resuelta|Cerrada|Terminé|Terminé(e)|Fini|Résolu|Fermé|Fermée|Corrigé|" +
		"Concluído|Itens concluídos|Resolvido|Fechada|Chiuso|Gesloten|Gotowe|Zamknięty|Uzavřený|Готово|Выполнено|Закрыта|終了|已关闭",
	Dropped: "Abgewiesen|Abgelehnt|Abgebrochen|Duplikat|Wird nicht gemacht|Wird nicht erledigt|" +
		"Wird nicht behoben|Rechazada|Cancelada|Cancelado|Duplicado|" +
		"Duplicada|No se hará|Rejeté|Annulé|Doublon|Ne sera pas fait|Rejeitada|Não vai ser feito|Rifiutato|Afgewezen|Odrzucony|Odmítnutý|" +
		"Отклонена|Отменено|Дубликат|却下|已拒绝",
}

// closingReasons drop an item as its resolution, although as its status they leave it open.
const closingReasons words = "Deferred|Incomplete|Later"

// vocabulary gives the stage of a word, by its folded spelling.
type vocabulary map[string]Stage

// fold hides differences of letter case, of apostrophes and of full-width characters.
func fold(word string) string {
	return strings.ToLower(norm.NFKC.String(strings.ReplaceAll(word, "’", "'")))
}

// newVocabulary joins lists of words, of which the later outweigh the earlier.
func newVocabulary(lists ...map[Stage]words) vocabulary {
	v := vocabulary{}
	for _, list := range lists {
		for stage, names := range list {
			for _, name := range names.list() {
				v[name] = stage
			}
		}
	}
	return v
}

// with adds the words that the user has placed.
func (v vocabulary) with(mapping Mapping) vocabulary {
	for word, stage := range mapping.Stages {
		v[fold(word)] = stage
	}
	return v
}

// at returns a stage's words, in order.
func (v vocabulary) at(stage Stage) (list []string) {
	for word, s := range v {
		if s == stage {
			list = append(list, word)
		}
	}
	slices.Sort(list)
	return list
}
