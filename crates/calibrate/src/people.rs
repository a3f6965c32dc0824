//! People's games: which of them count, and how their players are split.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    ops::ControlFlow,
    path::Path,
};

use plylab_pgn::{Reader, TimeClass};
use plylab_rules::{Color, Game, Move};
use plylab_stats::Rng;

use crate::{
    Settings, Source,
    error::{Result, require},
    record::{Record, replay},
    settings::STEP,
    work::Work,
};

/// Past this gap, the mean of two ratings says little about either player.
const MAX_RATING_GAP: u16 = 200;
const MIN_PLAYERS_A_FOLD: usize = 5;
/// A *regular* has at least this many games in the pool.
pub(crate) const REGULAR_GAMES: usize = 20;
/// Under `--band-players`, regulars get up to one place in so many, however rare they are.
const REGULARS_PART: usize = 10;
const SITES: [&str; 2] = ["chess.com", "Lichess"];

pub(crate) struct HumanGame {
    id: u64,
    pub(crate) record: Record,
    /// The mean of the two. A site may store them as they were after the game, when each would
    /// give the result away.
    pub(crate) rating: f64,
    ratings: [u16; 2],
    pub(crate) players: [u64; 2],
    is_anonymous: bool,
    class: Option<TimeClass>,
    site: Option<&'static str>,
}

/// One player in one game.
#[derive(Clone, Copy)]
pub(crate) struct Seat<'a> {
    pub(crate) game: &'a HumanGame,
    pub(crate) color: Color,
}

/// A site and a time class. Ratings compare only within one.
pub(crate) type Scale = (Option<&'static str>, Option<TimeClass>);

/// One move of one person.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    game: &'a HumanGame,
    pub(crate) ply: usize,
}

pub(crate) struct People {
    pub(crate) pool_name: String,
    pub(crate) pool: Vec<HumanGame>,
    /// The players of those games who are held out and tested on. The others only teach the shape.
    members: HashSet<u64>,
    others: Vec<HumanGame>,
    pub(crate) sources: Vec<Source>,
    seed: u64,
    player_games: usize,
    folds: usize,
}

/// A hash of the player's name. A player with no name counts as a new person in each game.
pub(crate) fn name_hash(game: &plylab_pgn::Game, color: Color) -> u64 {
    match game.player(color) {
        "?" => Rng::mix(game.id() ^ color.index() as u64),
        name => name.to_lowercase().bytes().fold(0, |hash, it| Rng::mix(hash ^ u64::from(it))),
    }
}

pub(crate) fn site(game: &plylab_pgn::Game) -> Option<&'static str> {
    let tag = game.tags.known("Site")?.to_lowercase();
    SITES.into_iter().find(|site| tag.contains(&site.to_lowercase()))
}

impl HumanGame {
    fn read(game: &plylab_pgn::Game) -> std::result::Result<Self, &'static str> {
        if !game.is_standard() {
            return Err("not from the start position");
        }
        let [Some(white), Some(black)] = Color::ALL.map(|color| game.rating(color)) else {
            return Err("no ratings");
        };
        let tag = |name| game.tags.known(name).unwrap_or_default().to_lowercase();
        if tag("Rated") == "false" || tag("Event").starts_with("casual") {
            return Err("unrated");
        }
        if tag("WhiteTitle") == "bot" || tag("BlackTitle") == "bot" {
            return Err("played by a bot");
        }
        if white.abs_diff(black) > MAX_RATING_GAP {
            return Err("ratings far apart");
        }
        Ok(Self {
            id: game.id(),
            record: Record::read(game),
            rating: f64::midpoint(white.into(), black.into()),
            ratings: [white, black],
            players: Color::ALL.map(|color| name_hash(game, color)),
            is_anonymous: Color::ALL.iter().any(|&color| game.player(color) == "?"),
            class: game.time_class(),
            site: site(game),
        })
    }
}

impl Moment<'_> {
    /// The game up to the move.
    pub(crate) fn game(&self) -> Game {
        replay(&self.game.record.moves[..self.ply])
    }

    pub(crate) fn played(&self) -> Move {
        self.game.record.moves[self.ply]
    }

    pub(crate) fn player(&self) -> u64 {
        self.game.players[self.ply % 2]
    }

    pub(crate) fn rating(&self) -> f64 {
        self.game.rating
    }

    pub(crate) fn scale(&self) -> Scale {
        (self.game.site, self.game.class)
    }

    /// A random stream of its own.
    pub(crate) fn seed(&self, run_seed: u64) -> u64 {
        Rng::stream(run_seed ^ self.game.id, self.ply as u64).next_u64()
    }
}

impl<'a> Seat<'a> {
    pub(crate) fn player(&self) -> u64 {
        self.game.players[self.color.index()]
    }

    /// The player's own.
    pub(crate) fn rating(&self) -> f64 {
        self.game.ratings[self.color.index()].into()
    }

    pub(crate) fn moments(self) -> impl Iterator<Item = Moment<'a>> {
        let plies = (self.color.index()..self.game.record.moves.len()).step_by(2);
        plies.map(move |ply| Moment { game: self.game, ply })
    }
}

/// Whether `rating` lies in the band of ratings around `level`.
pub(crate) fn is_in_band(rating: f64, level: u32) -> bool {
    (f64::from(level - STEP / 2)..f64::from(level + STEP / 2)).contains(&rating)
}

impl People {
    pub(crate) fn read(settings: &Settings, work: &Work) -> Result<Self> {
        let mut people = Self {
            pool_name: String::new(),
            pool: Vec::new(),
            members: HashSet::new(),
            others: Vec::new(),
            sources: Vec::new(),
            seed: settings.seed,
            player_games: settings.player_games,
            folds: settings.folds,
        };
        let mut seen = HashSet::new();
        let is_of_pool = |game: &HumanGame| {
            settings.time_class.is_none_or(|class| game.class == Some(class))
                && settings.ratings().any(|level| is_in_band(game.rating, level))
        };
        for path in &settings.human {
            people.add(path, &is_of_pool, &mut seen, work)?;
        }
        for path in settings.shape.iter().filter(|_| settings.fits()) {
            people.add(path, &|_| false, &mut seen, work)?;
        }

        people.members = people.choose_members(settings.band_players.unwrap_or(usize::MAX));

        let sites: BTreeSet<_> = people.pool.iter().filter_map(|game| game.site).collect();
        require(
            sites.len() < 2,
            "--human has games of chess.com and of Lichess, whose ratings are different scales; \
             give one site's with --human and the other's with --shape",
        )?;
        let class = settings.time_class.map_or("games", TimeClass::as_str);
        people.pool_name = format!("{} {class}", people.site().unwrap_or("the given"));
        if people.pool.iter().any(|game| game.is_anonymous) {
            work.warn(
                "some players have no name, so each of their games counts as another person's",
            );
        }
        for level in settings.ratings() {
            let players: HashSet<_> = people.band(level).iter().map(Moment::player).collect();
            let (found, needed) = (players.len(), MIN_PLAYERS_A_FOLD * settings.folds);
            let [low, high] = [level - STEP / 2, level + STEP / 2 - 1];
            require(
                found >= needed,
                format!(
                    "level {level} needs at least {needed} players rated {low} to {high} in {}, and \
                     --human has {found}; see --lowest, --highest and --time-class",
                    people.pool_name
                ),
            )?;
        }
        Ok(people)
    }

    fn add(
        &mut self,
        path: &Path,
        is_of_pool: &dyn Fn(&HumanGame) -> bool,
        seen: &mut HashSet<u64>,
        work: &Work,
    ) -> Result<()> {
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut source = Source {
            file,
            games: 0,
            pool_games: 0,
            left_out: BTreeMap::new(),
            _non_exhaustive: (),
        };
        work.progress(&format!("reading {}", source.file), 0, 1)?;
        let keep = |game: std::result::Result<HumanGame, _>| {
            source.games += 1;
            match game.and_then(|it| if seen.insert(it.id) { Ok(it) } else { Err("repeated") }) {
                Ok(game) if is_of_pool(&game) => {
                    source.pool_games += 1;
                    self.pool.push(game);
                }
                Ok(game) if game.class != Some(TimeClass::Bullet) => self.others.push(game),
                Ok(_) => *source.left_out.entry("bullet").or_default() += 1,
                Err(reason) => *source.left_out.entry(reason).or_default() += 1,
            }
            ControlFlow::Continue(())
        };
        let reader = Reader::new([path]).stop(work.watch.flag());
        reader.read(HumanGame::read, keep, |problem| work.warn(problem.to_string()))?;
        self.sources.push(source);
        work.go_on()
    }

    /// Up to `most` players of each band, who belong to that of their mean rating.
    fn choose_members(&self, most: usize) -> HashSet<u64> {
        let mut players = HashMap::<u64, (usize, f64)>::new();
        for seat in seats(&self.pool) {
            let (games, ratings) = players.entry(seat.player()).or_default();
            (*games, *ratings) = (*games + 1, *ratings + seat.game.rating);
        }
        let mut players: Vec<_> = players.into_iter().collect();
        players.sort_by_cached_key(|&(player, (games, _))| {
            (games < REGULAR_GAMES, Rng::stream(!self.seed, player).next_u64())
        });
        let mut taken = HashMap::<u32, usize>::new();
        players.retain(|&(_, (games, ratings))| {
            let taken = taken.entry((ratings / games as f64) as u32 / STEP).or_default();
            let is_taken = *taken < if games < REGULAR_GAMES { most } else { most / REGULARS_PART };
            *taken += usize::from(is_taken);
            is_taken
        });
        players.into_iter().map(|(player, _)| player).collect()
    }

    /// The site of the pool's games, if they name one.
    pub(crate) fn site(&self) -> Option<&'static str> {
        self.pool.iter().find_map(|game| game.site)
    }

    /// The group of players that a moment is held out with.
    pub(crate) fn fold(&self, moment: &Moment) -> usize {
        self.fold_of(moment.player())
    }

    pub(crate) fn fold_of(&self, player: u64) -> usize {
        Rng::stream(self.seed, player).index(self.folds)
    }

    /// `seats` in a seeded order, without those past the `most` of a player.
    fn capped<'a>(&self, seats: impl Iterator<Item = Seat<'a>>, most: usize) -> Vec<Seat<'a>> {
        let mut seats: Vec<_> = seats.collect();
        seats.sort_by_cached_key(|seat| {
            Rng::stream(self.seed ^ seat.game.id, seat.player()).next_u64()
        });
        let mut taken = HashMap::<u64, usize>::new();
        seats.retain(|seat| {
            let games = taken.entry(seat.player()).or_default();
            *games += 1;
            *games <= most
        });
        seats
    }

    /// Every seat of the pool that counts.
    pub(crate) fn seats(&self) -> Vec<Seat<'_>> {
        self.seats_up_to(self.player_games)
    }

    /// The seats of the pool, at most `games` of each player.
    pub(crate) fn seats_up_to(&self, games: usize) -> Vec<Seat<'_>> {
        self.capped(seats(&self.pool).filter(|it| self.members.contains(&it.player())), games)
    }

    /// Every move of the pool that counts.
    pub(crate) fn moments(&self) -> Vec<Moment<'_>> {
        self.seats().into_iter().flat_map(Seat::moments).collect()
    }

    /// Those of one level's band, in a seeded order: the first so many are a fair sample.
    pub(crate) fn band(&self, level: u32) -> Vec<Moment<'_>> {
        let mut moments = self.moments();
        moments.retain(|moment| is_in_band(moment.rating(), level));
        moments.sort_by_cached_key(|moment| Rng::mix(moment.seed(self.seed)));
        moments
    }

    /// Up to `most` moves of people who are not tested on, the lowest rated first.
    pub(crate) fn shape(&self, most: usize) -> Vec<Moment<'_>> {
        let all = seats(&self.others).chain(seats(&self.pool));
        let strangers = all.filter(|seat| !self.members.contains(&seat.player()));
        let mut seats = self.capped(strangers, self.player_games);
        seats.sort_by(|a, b| a.game.rating.total_cmp(&b.game.rating));
        seats.into_iter().flat_map(Seat::moments).take(most).collect()
    }
}

fn seats(games: &[HumanGame]) -> impl Iterator<Item = Seat<'_>> {
    games.iter().flat_map(|game| Color::ALL.map(|color| Seat { game, color }))
}

/// A hash of all that a fit can learn from `moments`.
pub(crate) fn fingerprint(moments: &[Moment]) -> u64 {
    let word = |it: &Moment| it.game.id ^ it.rating().to_bits() ^ it.ply as u64;
    moments.iter().fold(0, |hash, moment| Rng::mix(hash ^ word(moment)))
}
