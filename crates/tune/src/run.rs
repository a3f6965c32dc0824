//! One run, from the inputs to the folder.

use std::path::{Path, PathBuf};

use plylab_formats::tune::Traced;
use plylab_formats::{Event, Kind, Watch};
use plylab_store::{AtomicFile, Manifest, Resume, Run, hash_bytes};

use crate::data::{BandData, Dataset, Loader};
use crate::evaluation::{Evaluation, Layout};
use crate::findings::{Findings, Lens};
use crate::fit::{Core, MAX_EXACT, Problem, Sample};
use crate::unit::Scales;
use crate::worth::Worth;
use crate::{Band, Error, Settings, Summary, output, warnings};

/// A band with fewer games than this is listed, and not fitted.
const MIN_BAND_GAMES: usize = 300;

impl Settings {
    /// Fits weights to the games and labelled positions in `inputs`, on the current rayon pool, and
    /// writes the run to `folder`.
    pub fn run(&self, files: &[PathBuf], folder: &Path, watch: &Watch) -> Result<Summary, Error> {
        tune(files, self, folder, watch)
    }
}

fn tune(
    inputs: &[PathBuf],
    settings: &Settings,
    folder: &Path,
    watch: &Watch,
) -> Result<Summary, Error> {
    settings.check()?;
    let (evaluation, layout) = Evaluation::open(settings, watch)?;
    let rule = settings.unit_rule(&evaluation, &layout)?;
    let start = hash_bytes(evaluation.to_toml(&evaluation.start).as_bytes());
    let manifest = Manifest::new(Kind::Tune.name(), settings.seed, settings)?
        .with_engine("starting weights", start);
    let mut files = inputs.iter().chain(&settings.source);
    let manifest = files.try_fold(manifest, |manifest, file| manifest.with_input(file))?;
    let run = Run::open(folder, manifest, &Resume::new().may_change("export_positions"))?;

    let export = settings
        .export_positions
        .then(|| AtomicFile::create(run.path("positions.epd")))
        .transpose()?;
    let mut data = Loader { settings, evaluation: &evaluation, layout: &layout, watch }
        .load(inputs, export)?;
    data.split(settings.validation, settings.seed);
    data.blend_scores(settings.lambda);
    let (training, validation) = (data.sample(false), data.sample(true));
    if training.clusters < 2 {
        return Err(Error::TooFewPositions(Box::new(data.input)));
    }

    let lens = Lens {
        evaluation: &evaluation,
        layout: &layout,
        worth: Worth::new(&evaluation, &layout, &data.usage),
    };
    let scales = Scales::new(rule, settings, &training, &lens);
    let problem = Problem {
        training: &training,
        validation: &validation,
        start: &layout.by_slot(&evaluation.start, [0.0; 2]).into_flattened(),
        prior: &layout.prior,
        strength: settings.prior,
        scale: scales.fixed,
        curves: &layout.curves,
        core: &core(&data, &layout),
        seed: settings.seed,
        watch,
    };
    let findings = lens.solve(&problem)?;
    let mut summary = summarise(&data, &problem, &findings, &lens);
    summary.unit = Some(scales.unit(&findings));
    if let Some(width) = settings.band_width.filter(|_| evaluation.material.is_some()) {
        for band in data.bands(width.get()) {
            summary.bands.push(fit_band(&band, width.get(), &problem, &findings, &lens)?);
        }
    }
    summary.warnings = warnings::about(&summary, &findings, &lens, settings);
    summary.warnings.extend(data.audit.warning(&evaluation));
    summary.warnings.extend(data.audit.blind_spots(&evaluation));
    output::write(&run, &findings, &lens)?;
    run.write_summary(&summary)?;
    Ok(summary)
}

fn core(data: &Dataset, layout: &Layout) -> Core {
    let usage: Vec<_> =
        data.usage.features.iter().map(|[middlegame, endgame]| middlegame + endgame).collect();
    Core::new(&layout.by_slot(&usage, f64::INFINITY), MAX_EXACT)
}

fn summarise(data: &Dataset, problem: &Problem, findings: &Findings, lens: &Lens) -> Summary {
    let (fit, evaluation) = (&findings.fit, lens.evaluation);
    let has_pieces = evaluation.material.is_some();
    let phases = 1 + u64::from(evaluation.is_tapered);
    let at_phase =
        |phase| (has_pieces && evaluation.is_tapered).then(|| findings.piece_values(phase));
    let fitted =
        evaluation.terms.iter().filter(|term| lens.layout.slot(term.features.start).is_some());
    let weights = findings.weights();
    let material_alone = lens.worth.material_alone(&weights).filter(|_| has_pieces);
    Summary {
        positions: data.input.positions,
        train_loss: fit.last.train_loss,
        validation_loss: fit.last.validation_loss,
        piece_values: has_pieces.then(|| findings.piece_values(findings.phase)),
        middlegame_values: at_phase(1.0),
        endgame_values: at_phase(0.0),
        trades: if has_pieces { findings.trades() } else { Vec::new() },
        pawn_elo: has_pieces.then(|| findings.pawn_elo()),
        rating_lead: (data.input.with_rating_gap > 0).then(|| findings.rating_lead()),
        scale: fit.scale,
        mean_phase: findings.phase,
        start_train_loss: fit.curve[0].train_loss,
        start_validation_loss: fit.curve[0].validation_loss,
        validation_positions: problem.validation.rows as u64,
        clusters: problem.training.clusters as u64,
        terms: fitted.map(|term| term.name.clone()).collect(),
        weights_fitted: lens.layout.features.len() as u64 * phases,
        prior: fit.last.strength,
        steps: fit.curve.len() as u64 - 1,
        converged: fit.converged,
        input: data.input.clone(),
        bands: Vec::new(),
        warnings: Vec::new(),
        material_alone: material_alone.map(|role| role.name().to_owned()).collect(),
        unit: None,
        traced: (!evaluation.is_builtin()).then(|| Traced {
            curved_weights: lens.layout.curves.slots.len() as u64 * phases,
            check: data.audit.report(evaluation),
            source: evaluation.source.iter().flat_map(|source| source.names()).collect(),
            _non_exhaustive: (),
        }),
        _non_exhaustive: (),
    }
}

/// A band's fit starts from that of all the games, and its prior pulls towards it. Material is free.
fn fit_band(
    band: &BandData,
    width: u16,
    whole: &Problem,
    overall: &Findings,
    lens: &Lens,
) -> Result<Band, Error> {
    let mut listed = Band {
        pool: band.pool.to_string(),
        ratings: [band.lowest_rating, band.lowest_rating.saturating_add(width - 1)],
        games: band.games as u64,
        positions: band.sample.rows as u64,
        pawn_elo: None,
        piece_values: None,
        trades: Vec::new(),
        _non_exhaustive: (),
    };
    if band.sample.clusters < MIN_BAND_GAMES {
        return Ok(listed);
    }
    whole.watch.tell(Event::Band(listed.clone().into()));
    let start: Vec<_> =
        overall.fit.point.iter().map(|log_odds| log_odds / overall.fit.scale).collect();
    let findings = lens.solve(&Problem {
        training: &band.sample,
        validation: &Sample::empty(),
        start: &start,
        strength: Some(overall.fit.last.strength),
        watch: &whole.watch.clone().with_listener(drop),
        ..*whole
    })?;
    listed.pawn_elo = Some(findings.pawn_elo());
    if findings.is_pawn_known() {
        listed.piece_values = Some(findings.piece_values(findings.phase));
        listed.trades = findings.trades();
    }
    Ok(listed)
}
