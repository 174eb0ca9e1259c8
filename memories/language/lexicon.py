"""The SEND vocabulary: each thing under one name, with the ways in which parents and reports write it.

Spellings are lower case, without apostrophes or hyphens, and separated by commas. Plurals are understood.
"""


def _as_written(names: str) -> dict[str, str]:
    """Entries that have no other spelling."""
    return dict.fromkeys(names.split(), "")


CONDITIONS = {
    "autism": "autistic, asd, asc, autism spectrum disorder, autism spectrum condition, autistic spectrum disorder, "
    "autistic spectrum condition, autism spectrum, autistic spectrum, on the spectrum, asperger, aspergers syndrome",
    "adhd": "attention deficit hyperactivity disorder, attention deficit disorder, attention deficit",
    "pda": "pathological demand avoidance, demand avoidance, demand avoidant",
    "dyslexia": "dyslexic",
    "dyspraxia": "dyspraxic, dcd, developmental coordination disorder, developmental co ordination disorder",
    "verbal_dyspraxia": "apraxia, apraxia of speech, childhood apraxia of speech, dvd",
    "dyscalculia": "dyscalculic",
    "dysgraphia": "dysgraphic",
    "sensory_processing": "spd, sensory processing disorder, sensory processing difficulties",
    "auditory_processing": "apd, auditory processing disorder",
    "developmental_delay": "gdd, global developmental delay, global development delay, global delay",
    "language_disorder": "dld, developmental language disorder",
    "speech_delay": "speech and language delay, language delay, delayed speech",
    "slcn": "speech language and communication need",
    "spld": "specific learning difficulty, specific learning difficulties",
    "learning_disability": "learning disabilities, learning difficulty, learning difficulties, "
    "intellectual disability, ld",
    "semh": "social emotional and mental health",
    "cerebral_palsy": "cp",
    "down_syndrome": "downs syndrome, downs, trisomy 21, t21",
    "fasd": "fas, foetal alcohol spectrum disorder, fetal alcohol spectrum disorder, foetal alcohol syndrome, "
    "fetal alcohol syndrome, foetal alcohol",
    "arfid": "avoidant restrictive food intake disorder",
    "selective_mutism": "sm, selectively mute, selective mute, situational mutism",
    "deafness": "deaf, hearing loss, hearing impairment, hearing impaired, hard of hearing",
    "visual_impairment": "vi, visually impaired, vision impairment, sight impaired, partially sighted, "
    "sight loss, blind",
    "colour_blindness": "colour blind, colourblind",
    "cvi": "cerebral visual impairment, cortical visual impairment",
    "school_avoidance": "ebsa, ebsna, emotionally based school avoidance, school refusal",
    "epilepsy": "epileptic",
    "tourette": "tourettes syndrome, tourette syndrome",
    "ocd": "obsessive compulsive disorder",
    "oppositional": "oppositional defiant disorder, oppositional defiance disorder",
    "anxiety": "anxious, gad, anxiety disorder, generalised anxiety disorder, generalised anxiety",
    "depression": "depressed",
    "ptsd": "cptsd, post traumatic stress disorder",
    "hypermobility": "hypermobile, joint hypermobility, hsd",
    "ehlers_danlos": "eds, heds",
    "hypotonia": "low muscle tone, low tone",
    "diabetes": "diabetic, t1d",
    "asthma": "asthmatic",
    "coeliac": "celiac",
    "muscular_dystrophy": "dmd, duchenne, duchenne muscular dystrophy",
    "chronic_fatigue": "cfs, me cfs",
    "stammer": "stutter, stammering, stuttering",
    "brain_injury": "abi, acquired brain injury, tbi",
    "cystic_fibrosis": "cf",
    "fnd": "functional neurological disorder",
    "arthritis": "jia",
    "anorexia": "anorexic",
    "constipation": "constipated",
    "haemophilia": "hemophilia, haemophiliac",
    "thalassaemia": "thalassemia",
} | _as_written(
    """bipolar psychosis schizophrenia eczema scoliosis hydrocephalus spina_bifida fragile_x sickle_cell glue_ear
    nystagmus albinism hemiplegia cleft leukaemia cancer narcolepsy irlen misophonia hyperacusis hyperlexia pica
    attachment_disorder conduct_disorder eating_disorder microcephaly trichotillomania achondroplasia neurofibromatosis
    cataplexy dystonia ataxia dysphagia dysarthria colitis hypothyroidism retinitis tinnitus agoraphobia bulimia rett
    angelman prader_willi smith_magenis marfan dravet crohn klinefelter tuberous_sclerosis"""
)

# A therapy and its therapist share a name: a person's name in the fact tells which is meant.
THERAPIES = {
    "speech_therapy": "salt, slt, speech therapist, speech and language therapy, speech and language therapist, "
    "speech and language, speech language therapy, speechie",
    "occupational_therapy": "ot, occupational therapist",
    "physiotherapy": "physio, physiotherapist, physical therapy",
    "counselling": "counsellor, counselor, counseling",
    "play_therapy": "play therapist",
    "music_therapy": "music therapist",
    "art_therapy": "art therapist",
    "drama_therapy": "drama therapist, dramatherapy, dramatherapist",
    "psychotherapy": "psychotherapist",
    "hydrotherapy": "hydro",
    "tuition": "tutor, tutoring",
    "mentoring": "mentor, learning mentor",
    "cbt": "cognitive behavioural therapy",
    "camhs": "cahms, cyps",
    "elsa": "",
    "portage": "",
    "one_to_one": "1:1, 121, 1 to 1, 1 2 1, 1 on 1, one on one, ta, lsa, psa, teaching assistant, classroom assistant, "
    "classroom helper, learning support assistant, pupil support assistant, support assistant",
}

ROLES = {
    "senco": "sendco, alnco, aln lead, sen lead, senko, "
    "sen coordinator, sen co, send coordinator, inclusion lead, inclusion manager",
    "class_teacher": "classteacher",
    "form_tutor": "form teacher",
    "headteacher": "head teacher, headmaster, headmistress, principal",
    "paediatrician": "paed, pediatrician, paediatrics",
    "educational_psychologist": "ep, ed psych, edpsych, educational psychology, ed psychologist",
    "caseworker": "case worker, case officer, sen officer, send officer, ehcp coordinator, ehcp officer",
    "social_worker": "sw",
    "key_worker": "keyworker, key person",
    "health_visitor": "hv",
    "teacher_of_the_deaf": "tod, qtod",
    "qtvi": "qualified teacher of the visually impaired, teacher of the visually impaired",
    "welfare_officer": "ewo, education welfare officer",
    "gp": "family doctor",
    "dietitian": "dietician",
    "psychiatrist": "psychiatry",
    "neurologist": "neuro, neurology",
    "audiologist": "audiology",
} | _as_written(
    """teacher head_of_year psychologist therapist nurse consultant doctor surgeon cardiologist geneticist orthotist
    ophthalmologist advocate solicitor worker officer adviser childminder"""
)

MEDICINES = {
    "melatonin": "circadin, slenyto, adaflex",
    "lisdexamfetamine": "elvanse",
    "atomoxetine": "strattera",
    "guanfacine": "intuniv",
    "fluoxetine": "prozac",
    "levetiracetam": "keppra",
    "valproate": "epilim, sodium valproate",
    "lamotrigine": "lamictal",
    "carbamazepine": "tegretol",
    "midazolam": "buccolam, buccal midazolam, epistatus",
    "epipen": "epi pen, jext, adrenaline pen, auto injector",
    "movicol": "laxido, cosmocol",
} | _as_written(
    """methylphenidate ritalin concerta equasym medikinet xaggitin delmosart dexamfetamine clonidine sertraline
    citalopram escitalopram mirtazapine risperidone aripiprazole quetiapine olanzapine propranolol promethazine clobazam
    topiramate ethosuximide diazepam baclofen gabapentin omeprazole insulin inhaler steroid hydrocortisone
    methotrexate levothyroxine oxcarbazepine zonisamide lactulose senna picosulfate lansoprazole gaviscon"""
)

POSTS = frozenset({*ROLES, *THERAPIES})
CONDITIONS_AND_MEDICINES = frozenset({*CONDITIONS, *MEDICINES})

ADHD_MEDICINES = frozenset(
    _as_written(
        """methylphenidate ritalin concerta equasym medikinet xaggitin delmosart lisdexamfetamine atomoxetine
        guanfacine"""
    )
)

OTHER_TERMS = {
    "ehcp": "echp, ehc plan, ehc, ehcplan, education health and care plan, education health care plan",
    "idp": "individual development plan",
    "csp": "coordinated support plan, co ordinated support plan",
    "iep": "individual education plan",
    "sen_support": "send support, sen register, send register",
    "time_out": "timeout",
    "non_epileptic": "",
    "neurodevelopment": "neurodevelopmental, nd",
    "sgo": "special guardianship order, special guardianship",
    "aac": "talker, communication aid, communication device",
    "council": "la, local authority, lea, ea, education authority, county",
    "home_education": "ehe, home ed, home educated, home educating, home educate, home edding, home schooled, "
    "homeschooled, homeschool, homeschooling, home schooling, educated at home, elective home education",
    "eotas": "eotis, education otherwise than at school, education other than at school",
    "pru": "pupil referral unit",
    "alternative_provision": "ap",
    "resource_base": "arp, srp, resource provision, resourced provision",
    "mainstream": "ms",
    "dla": "disability living allowance",
    "bsl": "british sign language",
    "ear_defenders": "ear defender",
    "earplugs": "ear plug, earplug",
    "glasses": "specs, spectacles",
    "splint": "afo, dafo, orthoses, orthotics",
    "nasogastric": "ng, ng tube, nasogastric tube, nose tube, nasal tube",
    "gastrostomy": "peg, g tube, peg tube, mic key, mickey button",
    "injection": "jab",
    "taxi": "cab",
    "walker": "walking frame, kaye walker",
    "exit_card": "exit pass, time out card, time out pass, timeout card, timeout pass, break card",
    "lunch": "lunchtime",
    "dummy": "dummies, soother, pacifier",
    "medication": "med, medicine, medicated, meds, tablets, pills",
    "seizure": "fits, fitting",
    "allergy": "allergic, allergies, anaphylaxis, anaphylactic",
    "run_off": "runs off, running off, ran off, run away, runs away, running away, ran away, bolt, bolted, bolting, "
    "bolter, abscond, absconded, absconding, a runner, runners, elope, legs it, wanders off, flight risk",
    "meltdown": "melt down, melts down, melting down",
    "self_harm": "self harming, self harmed, selfharm",
    "non_speaking": "non verbal, nonverbal, nonspeaking, pre verbal, preverbal",
    "exclusion": "excluded, exclude, expelled, pex, pexd",
    "suspension": "suspended, fte, fixed term exclusion",
    "surgery": "op, operation",
    "stomach": "tummy, belly",
    "toilet": "loo, bathroom",
    "nappy": "nappies, pull up, pullup",
    "maths": "math, mathematics, numeracy",
    "mother": "mum, mam, mom, mummy",
    "father": "dad, daddy",
    "grandparent": "grandmother, grandma, gran, nan, nana, granny, grandfather, grandad, grandpa",
    "transport": "",
    "noise": "noisy, sound, loud, loud noise",
    "tired": "exhausted, worn out, shattered, knackered, fatigue, fatigued, tires, wiped out",
    "sleep": "asleep, slept",
    "speak": "talk, talking, talked, spoke, spoken",
    "hit": "lashes out, lash out, lashing out, hitting",
    "eat": "ate, eaten",
    "bite": "bitten",
    "appointment": "appt, apt",
    "two_to_one": "2:1, 2 to 1",
    "difficult": "difficulty, difficulties, hard, hardest, tricky, struggle, struggling, trouble",
    "alone": "by himself, by herself, by themselves, on his own, on her own, on their own, independently, unaided",
    "pain": "ache, aching, hurt, painful, sore",
    "worse": "worsen, worsened, worsening",
    "centile": "percentile",
    "bus": "buses",
    "hour": "hr",
    "minute": "min",
    "year": "yr",
    # How the child feels about something.
    "like": "prefer, "
    "liked, liking, love, loved, loving, adore, enjoy, enjoyed, enjoying, obsessed, obsession, is into, "
    "mad about, mad on, keen on, favourite, fascinated, interested, special interest, passionate, passion, fan of",
    "panic_attack": "",
    "dislike": "panic, panicked, winds him up, winds her up, winds them up, "
    "hate, hated, hating, not stand, not bear, not cope, not tolerate, not handle, not abide, "
    "not like, "
    "detest, loathe, terrified, terrifies, scared, scare, frightened, frighten, afraid, fear, petrified, phobia, "
    "distressed, distresses, upset, bothered, bother, trigger, triggered, sets off, set off, overwhelmed, overwhelm",
    "calm": "fine with, fine on, fine in, copes with, calmed, calming, calmer, calms down, soothe, soothed, soothing, "
    "settle, settled, regulate, regulated, "
    "help, helped, helpful, works well, responds well",
}

# Short forms that stand for more than one term.
COMPOUNDS = {
    "audhd": ("autism", "adhd"),
    "mld": ("moderate", "learning_disability"),
    "sld": ("severe", "learning_disability"),
    "pmld": ("profound", "multiple", "learning_disability"),
    "ar": ("annual", "review"),
    "ados": ("autism", "assess"),
    "ehcna": ("ehcp", "assess"),
    "rta": ("refuse", "assess"),
    "rti": ("refuse", "issue"),
}

# Ordinary words, unless they are written in capitals.
CAPITALS = {"ADD": "adhd", "ODD": "oppositional", "ME": "cfs", "HI": "deaf"}

# Words that any fact may have or lack without changing what it is about.
FILLERS = frozenset(
    _as_written(
        """a an the and or but so of to in on at by for from with as into about that this these those it its is are
        was were be been being am has have had having do does did doing done will would can could he she they him
        her them his hers their theirs hes shes theyre theyve i im ive we weve our us my me you your who which what
        when where while there also too very really quite just still now currently already again yet ever always
        often usually sometimes some any all lot lots bit much more get gets got getting given gives give receives
        receive received receiving go goes going went gone attends attend attending attended takes take taking took
        taken uses use using used sees see seeing seen wears wear wearing called named name new current started
        starts start starting began begun diagnosed diagnosis diagnoses dx dxd confirmed formally formal officially
        syndrome disorder condition disease child childs son daughter himself herself themselves session sessions
        support up out if than then both each every per well since under needs need needed absolutely completely
        totally extremely especially after find finds constantly almost frequent frequently most straight thing
        things anybody mr mrs miss mx dr"""
    )
)
