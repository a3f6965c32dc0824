//! One game in progress, and its referee.

use std::time::SystemTime;

use plylab_players::{Fault, FaultKind, Player, Reply, Request};
use plylab_rules::{Color, Game, Position, Variant};
use plylab_stats::{Outcome, Rng};

use super::{Assignment, clock::Timer};
use crate::{
    End, Error, GameRecord,
    adjudication::Adjudicator,
    comments::MoveDetails,
    field::Field,
    record::{SearchInfo, move_text},
};

const MAX_WARNINGS_A_GAME: usize = 3;

pub(super) struct Board {
    pub(super) assignment: Assignment,
    /// By seat. A player that failed is gone, and so is never used again.
    pub(super) players: [Option<Box<dyn Player>>; 2],
    /// What White and Black draw by, if they are levels.
    pub(super) seeds: [u64; 2],
    game: Game,
    timers: [Timer; 2],
    clock_scale: Option<f64>,
    adjudicator: Adjudicator,
    thoughts: Vec<SearchInfo>,
    details: MoveDetails,
    nodes: [u64; 2],
    warnings: Vec<String>,
}

impl Board {
    pub(super) fn new(
        assignment: Assignment,
        players: [Option<Box<dyn Player>>; 2],
        field: &Field,
    ) -> Self {
        let limits = assignment.players.map(|player| field.limit(player));
        Self {
            players,
            seeds: [Rng::stream(field.conditions.seed, assignment.number).next_u64(); 2],
            game: assignment.opening.game.clone(),
            timers: limits.map(|limit| Timer::new(limit, field.conditions.margin(limit))),
            clock_scale: field.clock_scale.get().copied(),
            adjudicator: Adjudicator::default(),
            thoughts: Vec::new(),
            details: MoveDetails::default(),
            nodes: [0; 2],
            warnings: Vec::new(),
            assignment,
        }
    }

    pub(super) fn is_timed(&self) -> bool {
        self.timers.iter().any(|timer| timer.allowance().is_some())
    }

    /// Plays one move, and returns the record if the game ends with it.
    pub(super) fn step(&mut self, field: &Field) -> Result<Option<GameRecord>, Error> {
        // An opening can be in the tables already.
        if self.thoughts.is_empty()
            && let Some((winner, end)) = self.look_up(field)?
        {
            return Ok(Some(self.record(winner, end, describe(winner, end))));
        }
        let mover = self.game.position().turn();
        let name = field.names(self.assignment.players)[mover.index()];
        let reply = match self.ask(field, mover) {
            Ok(reply) => reply,
            Err(fault) if matches!(fault.kind, FaultKind::Setup | FaultKind::Interrupted) => {
                return Err(Error::Player {
                    player: name.into(),
                    game: self.assignment.number,
                    fault,
                });
            }
            Err(fault) => return Ok(Some(self.forfeit(name, fault))),
        };
        let room = MAX_WARNINGS_A_GAME - self.warnings.len();
        self.warnings
            .extend(reply.warnings.iter().take(room).map(|warning| format!("{name} {warning}")));
        let time_left = self.timers[mover.index()].clock.map(|clock| clock.remaining);
        self.details.add(&field.conditions.pgn_comments, self.thoughts.len(), &reply, time_left);
        self.thoughts.push(SearchInfo::of(&reply));
        self.nodes[mover.index()] = self.nodes[mover.index()].saturating_add(reply.nodes);
        self.game.play(reply.mv);

        let ended = match self.game.outcome() {
            Some(outcome) => Some((outcome.winner, outcome.ending.into())),
            None => self.look_up(field)?.or_else(|| {
                self.adjudicator.after_move(&field.conditions.adjudication, &self.game, reply.score)
            }),
        };
        Ok(ended.map(|(winner, end)| self.record(winner, end, describe(winner, end))))
    }

    fn look_up(&self, field: &Field) -> Result<Option<(Option<Color>, End)>, Error> {
        field.tablebases.as_ref().map_or(Ok(None), |tables| tables.verdict(self.game.position()))
    }

    fn ask(&mut self, field: &Field, mover: Color) -> Result<Reply, Fault> {
        let side = mover.index();
        let limit = field.limit(self.assignment.players[side]);
        let mut request = Request::new(&self.game, limit);
        request.clocks = [self.timers[0].clock, self.timers[1].clock];
        request.seed = Some(self.seeds[side]);
        request.patience =
            Some(self.timers[side].allowance().unwrap_or_else(|| field.conditions.timeout(limit)));

        let seat = self.assignment.seat(side);
        let mut player =
            self.players[seat].take().ok_or_else(|| Fault::new(FaultKind::Crash, "is gone"))?;
        let reply = player.think(&request)?;
        if !self.timers[side].charge(reply.elapsed) {
            let late = reply.elapsed.saturating_sub(request.patience.unwrap_or_default());
            return Err(Fault::new(
                FaultKind::Timeout,
                format!("answered {:.1} ms late", late.as_secs_f64() * 1e3),
            ));
        }
        self.players[seat] = Some(player);
        Ok(reply)
    }

    fn forfeit(&mut self, name: &str, fault: Fault) -> GameRecord {
        let mover = self.game.position().turn();
        let mut record = match fault.kind {
            FaultKind::Timeout if self.timers[mover.index()].allowance().is_some() => {
                let winner = self.game.flag_fall().winner;
                let verdict = if winner.is_some() {
                    "loses on time"
                } else {
                    "ran out of time, against too little to mate"
                };
                self.record(winner, End::TimeForfeit, format!("{name} {verdict}: {fault}"))
            }
            FaultKind::Timeout => {
                self.record(Some(!mover), End::NoAnswer, format!("{name} {fault}"))
            }
            FaultKind::IllegalMove => {
                self.record(Some(!mover), End::IllegalMove, format!("{name} {fault}"))
            }
            _ => self.record(Some(!mover), End::Crash, format!("{name} {fault}")),
        };
        record.transcript = fault.transcript;
        record
    }

    fn record(&mut self, winner: Option<Color>, end: End, reason: String) -> GameRecord {
        let (game, opening) = (&self.game, &self.assignment.opening);
        let book_plies = opening.game.moves().len();
        GameRecord {
            number: self.assignment.number,
            players: self.assignment.players,
            result: winner.map_or(Outcome::Draw, |color| color.pick(Outcome::Win, Outcome::Loss)),
            end,
            reason,
            opening: opening.number,
            opening_name: opening.name.clone(),
            tried: None,
            opening_key: opening.game.position().key(),
            fen: (*game.start() != Position::default()).then(|| game.start().to_string()),
            chess960: game.variant() == Variant::Chess960,
            book_moves: move_text(game, 0..book_plies),
            moves: move_text(game, book_plies..game.moves().len()),
            thoughts: std::mem::take(&mut self.thoughts),
            details: std::mem::take(&mut self.details),
            nodes: self.nodes,
            clock_scale: self.clock_scale,
            ended_at: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()),
            warnings: std::mem::take(&mut self.warnings),
            transcript: Vec::new(),
        }
    }
}

/// In the words that scripts know from other match runners.
fn describe(winner: Option<Color>, end: End) -> String {
    match (winner, end) {
        (Some(color), End::Checkmate) => format!("{color} mates"),
        (Some(color), End::TablebaseWin) => format!("{color} wins by adjudication: SyzygyTB"),
        (Some(color), _) => format!("{color} wins by adjudication"),
        (None, End::Stalemate) => "Draw by stalemate".into(),
        (None, End::InsufficientMaterial) => "Draw by insufficient mating material".into(),
        (None, End::FiftyMoves) => "Draw by fifty moves rule".into(),
        (None, End::Repetition) => "Draw by 3-fold repetition".into(),
        (None, End::TablebaseDraw) => "Draw by adjudication: SyzygyTB".into(),
        (None, _) => "Draw by adjudication".into(),
    }
}
