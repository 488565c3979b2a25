package tracker

// formats lists the known exports.
var formats = []*format{jiraCSV, jiraJSON, linear, azure, redmine, github, githubProject}

// otherFormat stands for a file that a Mapping describes. Its other fields come from columns of their own names.
var otherFormat = &format{separators: ",;", headers: ownNames()}

func ownNames() map[Field]words {
	headers := map[Field]words{}
	for _, field := range Fields {
		headers[field] = words(field)
	}
	return headers
}

const jiraKeys = "Issue key|Work item key|Vorgangsschlüssel|Clave de incidencia|Clé de ticket|Chave da item|Chave do item|" +
	"Klucz zgłoszenia|Ключ проблемы"

// jiraCSV has its headers in English, German, Spanish, French, Portuguese, Polish and Russian.
//
//nolint:misspell // the headers are not all English
var jiraCSV = &format{
	name:  "Jira",
	signs: jiraKeys + "|Key+Issue Type+Summary|Key+Work type+Summary",
	// A work log has a row for each entry.
	unless: "Work date|Work Description|Worklog|Worklog ID|Log date|Billed Hours",
	unit:   Seconds,
	headers: map[Field]words{
		ID:          jiraKeys + "|Key",
		Title:       "Summary|Zusammenfassung|Resumen|Résumé|Resumo|Podsumowanie|Тема",
		Description: "Description|Beschreibung|Descripción|Descrição|Opis|Описание",
		Type:        "Issue Type|Work type|Vorgangstyp|Tipo de Incidencia|Type de ticket|Tipo de item|Typ zgłoszenia|Тип задачи",
		Priority:    "Priority|Priorität|Prioridad|Priorité|Prioridade|Priorytet|Приоритет",
		Assignee: "Assignee|Zugewiesene Person|Bearbeiter|Persona asignada|Personne assignée|Responsable|" +
			"Responsável|Osoba przypisana|Исполнитель",
		Project: "Project key|Space key|Projektschlüssel|Clave del proyecto|Clé de projet|Chave do projeto|" +
			"Klucz projektu|Ключ проекта|Project name|Project",
		Labels:     "Labels|Stichwörter|Etiquetas|Étiquettes|Categorias|Etykiety|Метки",
		Components: "Components|Component/s|Komponenten|Komponente(n)|Componentes|Componente(s)|Composants|Komponenty|Компоненты",
		Points:     jiraCustom("Story Points") + "|" + jiraCustom("Story point estimate"),
		Estimate: "Original estimate|Ursprüngliche Schätzung|Estimación original|Estimation originale|Estimation d'origine|" +
			"Estimativa original|Pierwotne oszacowanie|Первоначальная оценка",
		Actual:          "Time Spent|Benötigte Zeit|Tiempo Trabajado|Temps consacré|Temps passé|Tempo gasto|Przepracowany czas|Затраченное время",
		Created:         "Created|Erstellt|Creada|Création|Criado|Utworzono|Создано",
		Updated:         "Updated|Aktualisiert|Actualizada|Mise à jour|Atualizado(a)|Atualizado|Zaktualizowano|Обновлено",
		Finished:        "Resolved|Erledigt|Resuelta|Résolue|Résolu|Resolvido|Rozwiązano|Дата решения",
		State:           "Status|Estado|État|Статус",
		resolution:      "Resolution|Lösung|Resolución|Résolution|Resolução|Rozwiązanie|Решение",
		category:        "Status Category|Statuskategorie|Categoría de estado|Catégorie d'état|Categoria do status",
		categoryChanged: "Status Category Changed",
		otherTime:       "Remaining Estimate|Σ Original Estimate|Σ Remaining Estimate|Σ Time Spent",
	},
}

// jiraCustom spells the header of a custom field.
func jiraCustom(name words) words {
	all := name
	for _, custom := range []words{
		"Custom field", "Benutzerdefinierte Felder", "Campo personalizado", "Champs personnalisés",
		"Pole niestandardowe", "Пользовательское поле",
	} {
		all += "|" + custom + " (" + name + ")"
	}
	return all
}

var jiraJSON = &format{
	name:   "Jira",
	signs:  "key+fields",
	unit:   Seconds,
	nested: true,
	headers: map[Field]words{
		ID: "key", Title: "fields.summary", Description: "fields.description|fields.description.content",
		Type: "fields.issuetype.name", Priority: "fields.priority.name", Assignee: "fields.assignee.displayName", Project: "fields.project.key",
		Labels: "fields.labels", Components: "fields.components", Estimate: "fields.timeoriginalestimate", Actual: "fields.timespent",
		Created: "fields.created", Updated: "fields.updated", Finished: "fields.resolutiondate",
		State: "fields.status.name", resolution: "fields.resolution.name",
		category: "fields.status.statusCategory.key", categoryChanged: "fields.statuscategorychangedate",
		otherTime: "fields.timeestimate|fields.aggregatetimeestimate|fields.aggregatetimeoriginalestimate|fields.aggregatetimespent",
	},
}

var linear = &format{
	name:       "Linear",
	signs:      "Cycle Number|Cycle Name|SLA Status+Roadmaps|Parent issue+Completed|Completed+Canceled",
	separators: ",",
	headers: map[Field]words{
		ID: "ID", Title: "Title", Description: "Description", Priority: "Priority", Assignee: "Assignee", Project: "Project",
		Labels: "Labels", Points: "Estimate",
		Created: "Created", Updated: "Updated", Started: "Started", Finished: "Completed", cancelled: "Canceled", State: "Status",
	},
}

var azure = &format{
	name:       "Azure DevOps",
	signs:      "Work Item Type",
	separators: ";",
	headers: map[Field]words{
		ID: "ID", Title: "Title|Title 1|Title 2|Title 3|Title 4|Title 5", Description: "Description|Repro Steps", Type: "Work Item Type",
		Priority: "Priority", Assignee: "Assigned To", Project: "Team Project", Labels: "Tags", Components: "Area Path",
		Points: "Story Points|Effort|Size", Estimate: "Original Estimate", Actual: "Completed Work",
		Created: "Created Date", Updated: "Changed Date", Started: "Activated Date", Finished: "Closed Date",
		State: "State", resolution: "Reason",
	},
	states: map[Stage]words{Doing: "Resolved"},
}

// redmine has its headers in English, German, Spanish, French, Italian, Portuguese, Dutch, Polish, Czech, Russian, Japanese and Chinese.
var redmine = &format{
	name: "Redmine",
	signs: "#+Tracker|#+Asunto+Estado+Tipo|#+Título+Situação+Tipo|#+Typ zagadnienia|#+Fronta|#+Трекер|#+トラッカー|#+跟踪|" +
		"#+Subject+Spent time",
	separators: ",",
	headers: map[Field]words{
		ID:          "#",
		Title:       "Subject|Thema|Asunto|Sujet|Oggetto|Título|Onderwerp|Temat|Předmět|Тема|題名|主题",
		Description: "Description|Beschreibung|Descripción|Descrizione|Descrição|Beschrijving|Opis|Popis|Описание|説明|描述",
		Type:        "Tracker|Tipo|Typ zagadnienia|Fronta|Трекер|トラッカー|跟踪",
		Priority:    "Priority|Priorität|Prioridad|Priorité|Priorità|Prioridade|Prioriteit|Priorytet|Priorita|Приоритет|優先度|优先级",
		Assignee: "Assignee|Zugewiesen an|Asignado a|Assigné à|Assegnato a|Atribuído para|Toegewezen aan|Przypisany do|Přiřazeno|" +
			"Назначена|担当者|指派给",
		Project:    "Project|Projekt|Proyecto|Projet|Progetto|Projeto|Проект|プロジェクト|项目",
		Labels:     "Tags",
		Components: "Category|Kategorie|Categoría|Catégorie|Categoria|Categorie|Kategoria|Категория|カテゴリ|类别",
		Points:     "Story points",
		Estimate: "Estimated time|Geschätzter Aufwand|Tiempo estimado|Temps estimé|Tempo stimato|Tempo estimado|Geschatte tijd|" +
			"Szacowany czas|Odhadovaná doba|Оценка временных затрат|予定工数|预期时间",
		Actual: "Spent time|Aufgewendete Zeit|Tiempo dedicado|Temps passé|Tempo impiegato|Tempo gasto|Gespendeerde tijd|" +
			"Przepracowany czas|Strávený čas|Трудозатраты|作業時間|耗时",
		Created: "Created|Angelegt|Creado|Créé|Creato|Criado em|Aangemaakt op|Data utworzenia|Vytvořeno|Создано|作成日|创建于",
		Updated: "Updated|Aktualisiert|Actualizado|Mis-à-jour|Aggiornato|Alterado em|Laatst gewijzigd op|" +
			"Data modyfikacji|Aktualizováno|Обновлено|更新日|更新于",
		Started:  "Start date|Beginn|Fecha de inicio|Début|Inizio|Início|Startdatum|Data rozpoczęcia|Začátek|Дата начала|開始日|开始日期",
		Finished: "Closed|Geschlossen am|Cerrada|Fermé|Chiuso|Concluído|Gesloten|Data zamknięcia|Uzavřeno|Закрыта|終了日|结束日期",
		State:    "Status|Estado|Statut|Stato|Situação|Stav|Статус|ステータス|状态",
	},
	// Redmine counts a resolved issue as open until someone closes it.
	states: map[Stage]words{Doing: "Resolved|Gelöst|Resuelta|Résolu|Risolto|Resolvida|Opgelost|Rozwiązany|Vyřešený|Решена|解決|已解决"},
}

// github is the JSON of gh issue list and of gh api, or a CSV file with the same names.
var github = &format{
	name:       "GitHub",
	signs:      "number+createdAt|number+closedAt|number+stateReason|number+title+state|number+created_at+closed_at",
	unless:     "mergedAt|merged_at|headRefName",
	separators: ",",
	nested:     true,
	headers: map[Field]words{
		ID: "number", Title: "title", Description: "body", Type: "issueType.name|type.name", Assignee: "assignee.login|assignees",
		Project: "repository.nameWithOwner|repository.full_name", Labels: "labels",
		Created: "createdAt|created_at", Updated: "updatedAt|updated_at", Finished: "closedAt|closed_at",
		State: "state", resolution: "stateReason|state_reason", pullRequest: "pull_request",
	},
}

// githubProject is a view of GitHub Projects, which exports the columns that it shows.
var githubProject = &format{
	name:       "GitHub Projects",
	signs:      "Title+URL+Assignees+Status",
	separators: ",",
	headers: map[Field]words{
		ID: "URL", Title: "Title", Type: "Type", Priority: "Priority", Assignee: "Assignees", Project: "Repository", Labels: "Labels",
		Points: "Estimate", Created: "Created", Updated: "Updated", Finished: "Closed", State: "Status",
	},
}
