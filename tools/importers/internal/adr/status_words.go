package adr

// A standing is what a phrase says of a record. The first four are a decision's statuses, in the order in
// which a record goes through them.
type standing int

const (
	unsaid standing = iota
	proposed
	accepted
	deprecated
	superseded

	underway // accepted, if nothing was said before it: the code of a proposal may be "done" too
	amended  // still in force, unless something else is said
	replaced // superseded, unless it has an object: "Replaced ADR 3", "Ersetzt ADR 3"
	replaces // the rest of the sentence is about another record
	refers   // likewise, but that one stays in force
)

// String returns the status of a decision.
func (s standing) String() string {
	return [...]string{proposed: "proposed", accepted: "accepted", deprecated: "deprecated", superseded: "superseded"}[s]
}

var standings = newVocabulary(map[standing]string{
	proposed: `proposed, proposal, draft, drafted, final draft, pending, open, review, in review, under review, final review, needs review,
		ready for review, discussion, in discussion, under discussion, active discussion, under consideration, RFC, request for comments,
		final comment period, last call, WIP, work in progress, submitted, awaiting, not yet, undecided, not decided, deferred, postponed,
		vorgeschlagen, Vorschlag, Entwurf, offen, in Prüfung, in Diskussion, ausstehend, noch nicht,
		proposé, proposée, proposition, brouillon, en attente, en discussion, en cours de discussion, à valider, pas encore,
		propuesto, propuesta, borrador, pendiente, en revisión, proposto, proposta, rascunho, pendente, em revisão, em análise, em discussão,
		提案, 下書き, ドラフト, 草案, 検討, レビュー, 議論, 承認待ち, 未承認, 提议, 提議, 草稿, 拟议, 待定, 待审, 待审核, 待评审, 待批准, 评审, 讨论`,
	accepted: `accepted, approved, adopted, agreed, decided, ratified, reinstated, in effect, in force,
		akzeptiert, angenommen, beschlossen, entschieden, genehmigt, freigegeben,
		accepté, acceptée, approuvé, approuvée, adopté, adoptée, validé, validée, décidé, décidée, acté, actée,
		aceptado, aceptada, aprobado, aprobada, adoptado, adoptada, decidido, decidida, aceito, aceita, aceite, aprovado, aprovada, adotado, adotada,
		承認, 採用, 採択, 受理, 受諾, 合意, 決定, 確定, 接受, 采纳, 採納, 采用, 批准, 通过, 决定, 确定, 生效`,
	deprecated: `deprecated, obsolete, obsoleted, outdated, retired, rejected, declined, denied, withdrawn, abandoned, reverted, revoked, reversed,
		rescinded, cancelled, canceled, discarded, dropped, rolled back, inactive, not accepted, not approved, not adopted, no longer,
		veraltet, überholt, abgelehnt, verworfen, zurückgezogen, obsolet, nicht akzeptiert, nicht angenommen,
		déprécié, dépréciée, rejeté, rejetée, refusé, refusée, abandonné, abandonnée, annulé, annulée, retiré, retirée, caduc, caduque,
		obsoleto, obsoleta, deprecado, deprecada, rechazado, rechazada, descartado, descartada, retirado, retirada, cancelado, cancelada,
		depreciado, depreciada, descontinuado, descontinuada, rejeitado, rejeitada, recusado, recusada, revogado, revogada,
		非推奨, 廃止, 却下, 棄却, 否決, 不採用, 撤回, 取り下げ, 废弃, 廢棄, 弃用, 棄用, 废止, 作废, 过时, 拒绝, 拒絕, 否决, 驳回, 不采纳, 未通过`,
	superseded: `superseded, superceded, superseeded, abgelöst, remplacée, reemplazado, reemplazada, sustituido, sustituida, superado, superada,
		supersedido, supersedida, substituído, substituída`,
	underway: `active, final, done, implemented, completed, complete, current, shipped, aktiv, gültig, umgesetzt, implementiert,
		actif, en vigueur, implémenté, implémentée, activo, activa, vigente, implementado, implementada, ativo, ativa, 有効, 実装, 实施, 实现`,
	amended:  `amended, extended by, updated by, clarified by`,
	replaced: `replaced, ersetzt, remplacé, 置換, 置き換え, 代替, 取代, 替代, 替换`,
	replaces: `supersedes, supercedes, superseding, replaces, replacing, obsoletes, löst, reemplaza, sustituye, substitui`,
	refers:   `amends, extends, updates, clarifies, deprecates, reverts, relates, related, refines, depends, builds on, see, siehe, voir, ver`,
})

// A role is what a word does beside a status.
type role int

const (
	filler    role = iota + 1 // may stand before it: "This decision is now deprecated"
	agent                     // follows it, and needs a name: "Superseded by"
	connector                 // follows it, and shows that it is no adjective, as it is in "Rejected alternatives"
	nobody                    // is no name
)

var roles = newVocabulary(map[role]string{
	filler: `this, the, it, ADR, decision, record, document, is, was, has, been, now, currently, later, since then, status, update, updated, edit, note,
		warning, important, fully, formally, officially, provisionally, conditionally, tentatively, partly, partially,
		diese, dieses, Entscheidung, ist, wurde, teilweise, cette, cet, est, a été, partiellement, statut, esta, este, fue, ha sido, estado, decisão, foi, parcialmente`,
	agent: `by, durch, von, par, por, pelo, pela`,
	connector: `on, in, at, as of, since, with, per, via, due, because, after, following, see,
		am, seit, zugunsten, le, depuis, au profit, el, desde, en, em, a favor`,
	nobody: `N/A, none, nothing, nobody, no, not applicable, null, nil, TBD, ADR XXX, ADR XXXX, ADR NNNN, XXX, XXXX, keine, aucun, aucune,
		ninguno, ninguna, nenhum, nenhuma, なし, 无`,
})

var (
	inPart = pattern(`(?i)\b(?:partly|partial(?:ly)?|in part|parts? of|teilweise|partiellement|en partie|parcialmente|e[nm] parte)\b|一部|部分`)
	// Japanese, Chinese and German name the other record before the verb.
	replacedBy = pattern(`(?i)[被由].*(?:取代|替代|替换)|(?:により|によって|に|で)\s*(?:置き?換|代替)|(?:durch|von) .*\d.* (?:ersetzt|abgelöst)`)
	replacing  = pattern(`を\s*(?:置き?換|代替|廃止)`)
	// tense is what Japanese and Chinese attach to a status, with no space.
	tense = pattern(`已经?|(?:済み?|中|されました|された|られました|られた)(\PL|$)`)
)
