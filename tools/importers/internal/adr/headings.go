package adr

import (
	"regexp"
	"strings"

	"daybook/tools/importers/internal/markdown"
)

// A part is what a section of a record is about, or a line that begins with a label.
type part int

const (
	unknown part = iota
	background
	decision
	proposal // stands in for the decision where there is none
	rationale
	consequences
	options      // that were considered, the chosen one among them
	alternatives // that were turned down
	title
	metadata // holds fields
	history  // of the record's own changes

	// The others are fields, which are mostly one line.
	status
	date
	created
	updated
	tags
	successor
	predecessor
)

func (p part) isField() bool { return p >= status }

// parts has the headings and labels in English, German, French, Spanish, Portuguese, Japanese and Chinese.
var parts = newVocabulary(map[part]string{
	background: `context, context and problem statement, context and problem, problem statement, problem, the problem, background,
		background and context, context and background, motivation,
		Kontext, Kontext und Problemstellung, Problemstellung, Hintergrund, Ausgangslage,
		contexte, contexte et problématique, contexte et énoncé du problème, contexte et définition du problème, problème, problématique,
		contexto, contexto y problema, contexto y planteamiento del problema, problema, antecedentes,
		contexto e problema, contexto e declaração do problema,
		コンテキスト, コンテクスト, 文脈, 背景, 課題, 背景と課題, 経緯, 上下文, 问题, 背景与问题, 背景和问题, 問題`,
	decision: `decision, decisions, the decision, decision outcome, final decision, decision made, decision taken, our decision,
		architecture decision, architectural decision, decision and rationale, decision and justification, decision and consequences,
		Entscheidung, Entscheidungen, Entscheidungsergebnis, Ergebnis der Entscheidung, getroffene Entscheidung, Beschluss,
		résultat de la décision, décision prise, décision retenue, décision finale,
		decisiones, decisión tomada, decisión final, resultado de la decisión, decisão, decisões, decisão tomada, decisão final, resultado da decisão,
		決定, 決定事項, 決定内容, 決定結果, 意思決定, 判断, 决定, 决策, 決策, 决策结果, 决策内容, 最终决策, 决议`,
	proposal: `proposal, the proposal, proposed solution, proposed design, proposed change, proposed changes, proposed approach,
		proposed decision, proposed architecture, solution, the solution, chosen solution, chosen option, chosen approach, selected option,
		selected solution, approach, design, detailed design, how, recommendation, resolution, conclusion, outcome, what we decided,
		Vorschlag, Lösungsvorschlag, Lösung, gewählte Lösung, Ergebnis, proposition, solution retenue, solution proposée, choix,
		propuesta, solución, solución propuesta, proposta, solução, solução proposta, 提案, 解決策, 方針, 結論, 方案, 解决方案, 结论`,
	rationale: `rationale, decision rationale, decision drivers, drivers, justification, reasoning, reasons, reason, why,
		Begründung, Gründe, Entscheidungstreiber, Entscheidungsfaktoren, Entscheidungskriterien, raisons, facteurs de décision, critères de décision,
		justificación, razones, motivos, factores de decisión, justificativa, razões, fatores de decisão,
		理由, 根拠, 決定理由, 決定要因, 原因, 依据, 决策理由, 决策依据, 决策驱动因素`,
	consequences: `consequences, consequence, positive consequences, negative consequences, implications,
		Konsequenzen, positive Konsequenzen, negative Konsequenzen, Folgen, Auswirkungen,
		conséquences positives, conséquences négatives, impacts positifs, impacts négatifs,
		consecuencias, consecuencias positivas, consecuencias negativas, consequências, consequências positivas, consequências negativas,
		結果, 影響, 帰結, 后果, 後果, 影响, 结果`,
	options: `considered options, options considered, options, pros and cons of the options,
		Optionen, betrachtete Optionen, Vor- und Nachteile der Optionen,
		options envisagées, options considérées, solutions étudiées, avantages et inconvénients des options, avantages et inconvénients des solutions,
		opciones, opciones consideradas, opciones evaluadas, pros y contras de las opciones, opções, opções consideradas, prós e contras das opções,
		選択肢, 検討した選択肢, 选项, 考虑的选项, 考虑的方案, 候选方案, 可选方案`,
	alternatives: `alternatives, alternatives considered, considered alternatives, rejected alternatives, alternatives rejected, rejected options,
		Alternativen, betrachtete Alternativen, verworfene Alternativen, alternatives considérées, alternatives envisagées,
		alternativas, alternativas consideradas, alternativas descartadas, 代替案, 検討した代替案, 替代方案, 备选方案`,
	title:    `title, Titel, titre, título, タイトル, 标题`,
	metadata: `metadata, meta, header, document information, document control, Metadaten, métadonnées, metadatos, metadados, メタデータ, 基本情報, 元数据, 基本信息`,
	history:  `changelog, history, revision history, Historie, historique, historial, histórico, 変更履歴, 变更记录`,
	status: `status, state, stage, decision status, ADR status, current status, record status, approval status, status history,
		status and date, date and status, Zustand, Entscheidungsstatus, statut, état, estado, estatus, situação, ステータス, 状態, 状态, 狀態`,
	date: `date, decision date, date of decision, date decided, decided, decided on, date accepted, accepted on, accepted date, approved on,
		date approved, approval date, Datum, Entscheidungsdatum, date de décision, date de la décision, fecha, fecha de decisión, data, data da decisão,
		日付, 決定日, 日期, 决策日期, 时间`,
	created: `created, created on, created at, date created, creation date, date proposed, proposed on, erstellt, erstellt am, date de création,
		fecha de creación, data de criação, 作成日, 提案日, 创建日期, 创建时间`,
	updated: `updated, last updated, last update, updated at, last modified, Stand, aktualisiert, dernière mise à jour, última actualización,
		última atualização, 更新日, 最終更新日, 更新日期`,
	tags: `tags`,
	successor: `superseded by, superceded by, replaced by, obsoleted by, ersetzt durch, abgelöst durch, remplacé par, remplacée par,
		reemplazado por, reemplazada por, sustituido por, sustituida por, substituído por, substituída por, 被取代, 被替代`,
	predecessor: `supersedes, supercedes, replaces, obsoletes, ersetzt, remplace, reemplaza, reemplaza a, sustituye, sustituye a, substitui, 取代, 替代`,
})

var (
	// outline is how a section is numbered other than in digits, as in "II. Decision" or "二、决策".
	outline = pattern(`^(?:[IVX]+|[A-H]|[一二三四五六七八九十]+)[.)、]\s*`)
	// labelled is a line such as "**Status:** Accepted" or "| Status | Accepted |".
	labelled = pattern(`^[^\pL\pN]*(\pL[\pL\pM _-]{0,30}?)[*_\x60\s]*[:：|][:*_\s]*(.*?)[|*_\\\s]*$`)
	// setOff is a label with no colon: "**Status** Accepted", "Status - Accepted".
	setOff = pattern(`^[^\pL\pN]*(\pL[\pL\pM ]{0,30}?)(?:[*_]+\s|\s[-–—=]\s|\t|\s\s)[-–—*_\s]*(.+?)[*_\\\s]*$`)
)

// partOf goes by the first name in a heading that has several, such as "決定 / Decision" or "Decision (revised)".
func partOf(heading string) part {
	heading = outline().ReplaceAllString(withoutComments(markdown.Words(heading)), "")
	if p := parts.of(heading); p != unknown {
		return p
	}
	if end := strings.IndexAny(heading, "/(（・&"); end > 0 {
		return parts.of(heading[:end])
	}
	return unknown
}

// labelOf returns what a line's label is about, and the text after the label.
func labelOf(line string) (label part, value string) {
	for _, form := range []*regexp.Regexp{labelled(), setOff()} {
		if m := form.FindStringSubmatch(line); m != nil && parts.of(m[1]) != unknown {
			return parts.of(m[1]), m[2]
		}
	}
	return unknown, ""
}
