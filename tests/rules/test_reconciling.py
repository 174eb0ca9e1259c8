from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories.reconciling import Verdict, compare, is_school_move, resembles
from memories.vocabulary import Category
from tests.rules.builders import finding, memory


def pairs(table):
    return [tuple(line.strip().split(" | ")) for line in table.strip().splitlines()]


REPEATS = pairs("""
    diagnosis: Is autistic | diagnosis: Has ASD
    diagnosis: Has ASD | diagnosis: Has an autism diagnosis
    diagnosis: Diagnosed with autism in 2019 | diagnosis: Is on the spectrum
    diagnosis: Has developmental coordination disorder | diagnosis: Is dyspraxic
    diagnosis: Has autism and ADHD | diagnosis: Has ADHD
    diagnosis: Has ADHD | diagnosis: Suspected ADHD
    diagnosis: Is on the waiting list for an ADHD assessment | diagnosis: Awaiting an ADHD assessment
    school: Attends Oakfield Primary School | school: Goes to Oakfield
    school: Attends Oakfield | school: Is at Oakfield Primary
    school: In Year 6 at Thornleigh Junior | school: Is in yr 6
    school: Is home educated | school: Is homeschooled
    professional: SENCO is Mrs Ada Okoro | professional: Mrs Okoro is the SENDCo
    professional: Occupational therapist is Helen | professional: OT is Helen
    preference: Loves trains | preference: Is obsessed with trains
    preference: Frightened by the noise of hand dryers | preference: Cannot cope with hand dryers
    preference: Deep pressure helps her calm down | preference: Calmed by deep pressure
    provision: Has 15 hours of 1:1 support a week | provision: Gets fifteen hours of one-to-one
    provision: Has weekly occupational therapy | provision: Has OT every week
    provision: Takes melatonin 2mg at night | provision: Takes Circadin
    behaviour: Struggles with maths | behaviour: Finds maths very hard
    ehcp: Has a final EHCP | ehcp: Has an EHC plan
    ehcp: Has an Education, Health and Care Plan | ehcp: Has an EHCP
""")

CHANGES = pairs("""
    school: Attends Oakfield Primary | school: Started at Brookside
    school: Attends Oak Hill | school: Attends Oak Park
    school: Attends Oakfield Infants | school: Attends Oakfield Juniors
    school: Attends Oakfield Primary | school: Moved from Oakfield to Brookside Academy
    school: Attends Oakfield Primary | history: Started at Brookside in February 2026
    school: Attends Oakfield Primary | school: Has started secondary school
    school: Attends Oakfield Primary | school: Is home educated
    school: Attends Oakfield Primary | school: Has no school place
    school: Attends Oakfield Primary | history: Left Oakfield in February 2026
    school: Attends Oakfield High | history: Was permanently excluded from Oakfield High
    school: Attends Oakfield High | school: Was deregistered from school
    school: Is home educated | school: Attends Brookside
    school: Attends Acorns nursery three days a week | school: Attends Oakfield Primary
    school: Attends a mainstream school | school: Attends a special school
    school: Has a place at Brookside from March 2026 | school: Attends Brookside
    school: Is in Reception | school: In Year 1
    school: In P3 | school: Is in Primary 4
    professional: SENCO is Mrs Okoro | professional: ALNCo is Mr Day
    professional: SENCO is Mrs Okoro | professional: Mrs Okoro has retired
    professional: Class teacher is Miss Fry | professional: Has Mr Bell as her class teacher
    professional: LA caseworker is Janet Obi | professional: Case officer is Tom Reilly
    professional: Caseworker is Sam Pryor | professional: Caseworker is Joanne Tibbs
    professional: OT is Helen Marsh | professional: OT is Helen Marsden
    professional: 1:1 TA is Miss Jarvis | professional: TA is Mrs Obi
    professional: Social worker is Kemi | professional: No longer has a social worker
    professional: Is waiting to see a paediatrician | professional: Paediatrician is Dr Osei
    provision: Has 15 hours of 1:1 | provision: Now gets 25 hours
    provision: Has 10 hours of 1:1 a week | provision: 1:1 was cut from 10 hours to 5
    provision: Has full-time 1:1 support | provision: Has 15 hours of 1:1
    provision: Has 1:1 support in the mornings only | provision: Has full-time 1:1 support
    provision: Takes Medikinet XL 10mg each morning | provision: Takes Medikinet 20mg
    provision: Takes Concerta 36mg | provision: Switched from Concerta to Elvanse
    provision: Takes Concerta 36mg | provision: No longer takes ADHD medication
    provision: Takes no medication | provision: Takes sertraline
    provision: Has weekly OT | provision: OT discharged him
    provision: Has weekly OT | provision: Has occupational therapy once a half term
    provision: Has physiotherapy on Mondays | provision: Physiotherapy has moved to Fridays
    provision: Has speech therapy | provision: Has speech therapy fortnightly
    provision: Speech therapy is on hold | provision: Has fortnightly speech therapy
    provision: Is on the waiting list for CAMHS | provision: Has weekly CBT at CAMHS
    provision: Referred to CAMHS | history: CAMHS rejected the referral
    provision: A laptop has been recommended | provision: Uses a laptop
    provision: Has applied for DLA | provision: Gets middle rate DLA
    provision: Gets middle rate DLA | provision: Gets high rate DLA
    provision: On a part-time timetable | school: Is back to full days
    provision: Goes to school by taxi | provision: Takes the bus to school
    provision: Attends a weekly social skills group | provision: Social skills group has ended
    preference: Loves swimming | preference: Hates swimming now
    preference: Loves horse riding | preference: Hates riding
    preference: Is terrified of dogs | preference: Is no longer scared of dogs
    preference: Is terrified of dogs | preference: Loves dogs
    preference: Panics on buses | preference: Is fine on the bus now
    preference: Calmed by baths | preference: Baths no longer help
    preference: Communicates using PECS | provision: No longer uses PECS
    behaviour: Runs off in car parks | behaviour: No longer bolts
    behaviour: Bites other children | behaviour: Has not bitten anyone since June 2025
    behaviour: Self-harms by scratching | behaviour: Has not self-harmed in six months
    behaviour: Wets the bed | behaviour: Is dry at night
    behaviour: Has daily meltdowns after school | behaviour: After-school meltdowns have stopped
    provision: Has two nights of respite a month | provision: Respite has been cut to one night a month
    provision: Has a 1:1 | provision: School has taken her 1:1 away
    behaviour: Cannot ride a bike | behaviour: Can now ride a bike
    behaviour: Refuses to go into the dinner hall | behaviour: Now eats in the dinner hall
    behaviour: Wakes several times a night | behaviour: Sleeps through the night
    behaviour: Is not yet toilet trained | behaviour: Is dry in the day
    behaviour: Attendance is 64% | behaviour: Attendance has risen to 90%
    behaviour: Has a reading age of 7 | behaviour: Reading age is now 9
    diagnosis: Awaiting an autism assessment | diagnosis: Is autistic
    diagnosis: Awaiting a neurodevelopmental assessment | diagnosis: Has ADHD
    diagnosis: Possible absence seizures | diagnosis: Has childhood absence epilepsy
    diagnosis: ADHD is suspected | diagnosis: ADHD was ruled out
    diagnosis: Has bipolar disorder | diagnosis: Bipolar diagnosis was withdrawn
    diagnosis: Has a mild learning disability | diagnosis: Has a moderate learning disability
    diagnosis: Has a milk allergy | diagnosis: Has outgrown her milk allergy
    ehcp: EHC needs assessment has been requested | ehcp: Council refused to assess
    ehcp: LA refused to issue an EHCP | ehcp: LA has agreed to issue an EHCP
    ehcp: EHC needs assessment is under way | ehcp: Has a draft EHCP
    ehcp: Has a draft EHCP | ehcp: Final EHCP was issued in March 2026
    ehcp: Does not have an EHCP | ehcp: Has an EHCP
    ehcp: Has an EHCP | ehcp: EHCP was ceased
    ehcp: EHCP specifies 20 hours of 1:1 | ehcp: Plan now gives 32.5 hours
    ehcp: EHCP names Oakfield Primary | ehcp: EHCP now names Brookside School
    ehcp: Is appealing Section I | history: Won the appeal
    ehcp: Annual review is on 9 May 2026 | ehcp: Annual review is on 2 June 2026
    history: Tribunal hearing is on 19 May 2026 | history: Tribunal hearing moved to 16 July 2026
    history: Lives with her mother | history: Now lives with her father
    history: Has contact with her dad every weekend | behaviour: Contact with dad has been stopped
    ehcp: Tribunal is on 3 April | history: Tribunal has been pushed back to 12 June 2026
    ehcp: Annual review is on 9 May 2026 | ehcp: Review has been changed to 2 June 2026
    ehcp: Waiting for the draft EHCP | history: Draft arrived on 6 March 2026
    school: In Year 6 | school: Attends Castle High
    school: In Year 11 | school: Enrolled at Brent College
    school: Is in Oak class | school: Is in Willow class
    school: Has not attended school since June 2025 | school: Is going in three mornings a week
    provision: Takes Concerta 18mg | provision: Concerta has gone up to 36
    provision: Has 15 hours of TA support | provision: TA support went up to 27.5
    provision: Takes sertraline 50mg | provision: CAMHS put her sertraline up to 75mg
    provision: Has school dinners | provision: Takes a packed lunch
    provision: Has a shared TA | provision: Has her own 1:1
    provision: Wears glasses | provision: No longer needs her specs
    provision: Uses PECS at home | provision: No longer uses PECS at home
    behaviour: Is not yet walking | behaviour: Is walking unaided
    behaviour: Does not speak at school | behaviour: Talks to her teacher
    behaviour: Is a fussy eater | behaviour: Eats all sorts
""")

BOTH_HOLD = pairs("""
    provision: Must avoid swimming | provision: Is not allowed swimming
    diagnosis: Is autistic | diagnosis: Has ADHD
    diagnosis: Has dyspraxia | diagnosis: Has verbal dyspraxia
    diagnosis: Has dyslexia | diagnosis: ADHD was ruled out
    diagnosis: Has epilepsy | behaviour: No longer has seizures
    diagnosis: Has ADHD | provision: Stopped ADHD medication
    diagnosis: Has ADHD | provision: Is waiting for ADHD medication
    diagnosis: Has ADHD | diagnosis: ADHD was ruled out at age 6
    diagnosis: Suspected dyspraxia and ADHD | diagnosis: Has ADHD
    diagnosis: Has a nut allergy | diagnosis: Has outgrown her milk allergy
    school: Attends Oakfield | school: In Year 4
    school: Attends Oakfield | school: Previously attended Brookside
    school: Attends Oakfield | school: Started at Brookside in 2019
    school: Attends Oakfield | school: Has a place at Brookside from September 2026
    school: Attends Oakfield | school: Visited Brookside School
    school: Attends Oakfield | school: Attends Hilltop Farm one day a week
    school: Attends Oakfield | school: Is in the Rainbow Unit
    school: Attends Oakfield | school: Attends Lego club
    school: Attends Oakfield Primary | school: No longer attends Brookside Primary
    school: In Year 6 | school: Will start Year 7 in September 2026
    school: Attends Oakfield | school: Move to Brookside is agreed for September 2026
    provision: Has 1:1 support | provision: 1:1 support ends in July 2026
    school: Attends Oakfield Primary | school: Attends Oakfield Primary and is in Year 4
    history: Left Mill Lane Primary in 2025 | school: Attends Mill Lane
    history: Was suspended in January 2026 | history: Was suspended in March 2026
    professional: SENCO is Mrs Okoro | professional: Class teacher is Mr Bell
    professional: Speech therapist is Priya | professional: Private speech therapist is Ruth
    professional: Maths tutor is Ali | professional: English tutor is Jo
    professional: Class teacher is Mrs Lomax | professional: Has Mr Iqbal as class teacher on Fridays
    professional: SENCO is Mrs Okoro | professional: Former SENCO Mr Bell has retired
    provision: Has weekly OT | professional: OT Helen has left
    provision: Has weekly OT | provision: Discharged from speech therapy
    provision: Has weekly OT | provision: Private OT has stopped
    provision: Takes melatonin 2mg | provision: Takes sertraline 50mg
    provision: Takes melatonin 2mg | provision: A higher dose of melatonin has been suggested
    provision: Has weekly physiotherapy | provision: Physio was cancelled
    provision: Wears ear defenders | provision: Left her ear defenders at school
    provision: Wears night splints | provision: No longer wears day splints
    provision: Has 15 hours of 1:1 | provision: Has asked for 25 hours of 1:1
    provision: Has 15 hours of 1:1 | provision: Has 2 hours of tuition
    ehcp: EHCP says 20 hours of 1:1 | provision: Gets 5 hours of 1:1
    ehcp: Section F includes weekly OT | provision: OT has stopped
    ehcp: Has an EHCP | ehcp: Has a draft EHCP
    ehcp: Has an EHCP | ehcp: LA wants to cease the EHCP
    ehcp: Has an EHCP | ehcp: LA refused to amend the EHCP
    ehcp: Has an EHCP | provision: Does not have a healthcare plan
    preference: Loves swimming | provision: Swimming lessons have stopped
    preference: Loves swimming | preference: Hates swimming caps
    preference: Loves trains | preference: Loves maps
    preference: Hates hand dryers | preference: Is no longer scared of balloons
    behaviour: Does not speak at school | behaviour: Speaks at home
    behaviour: Eats only five foods | behaviour: Will not eat if foods touch
    behaviour: Bites other children | behaviour: No longer bites her nails
    behaviour: Bites when overwhelmed | behaviour: Has stopped biting at home
    behaviour: Is a fussy eater | behaviour: Eats anything beige
    behaviour: Spits at staff | behaviour: Stopped spitting but it has started again
    behaviour: Does not eat at school | behaviour: Has been eating chips
    provision: Takes melatonin | provision: Melatonin has stopped working
    provision: Takes Concerta | provision: No longer takes Concerta at weekends
    provision: Has weekly OT | provision: OT has finished for the summer
    provision: Takes melatonin | provision: Melatonin prescription has finished
    provision: Has short breaks | provision: Respite has stopped
    provision: Has a 1:1 | provision: 1:1 meeting was scrapped
    provision: Attends Lego club | provision: Lego club finished late
    provision: Goes to school by taxi | behaviour: Will not get on the school bus
    school: In Year 11 | school: Attends St Mary's College
    school: In Year 4 | school: Attends Castle High
""")


@pytest.mark.parametrize(("old", "new"), REPEATS)
def test_the_same_fact_in_other_words_confirms_the_memory(old, new):
    known = memory(old)
    assert compare(finding(new), [known]) == Verdict(same=known.id)


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_a_change_conflicts_with_what_went_before(old, new):
    known = memory(old)
    assert compare(finding(new), [known]) == Verdict(conflicts=(known.id,))


@pytest.mark.parametrize(("old", "new"), BOTH_HOLD)
def test_facts_that_can_both_be_true_leave_each_other_alone(old, new):
    assert compare(finding(new), [memory(old)]) == Verdict()


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("school: Attends Oakfield", "school: Attends Brookside"),
        ("provision: Has weekly OT", "provision: Discharged from OT"),
        ("preference: Loves swimming", "preference: Hates swimming"),
        ("diagnosis: Suspected ADHD", "diagnosis: ADHD was ruled out"),
        ("ehcp: Has applied for an EHCP", "ehcp: Has an EHCP"),
    ],
)
def test_old_evidence_that_arrives_late_still_conflicts(earlier, later):
    known = memory(later, days_ago=0)
    assert compare(finding(earlier, days_ago=90), [known]).conflicts == (known.id,)


def test_a_later_suspicion_does_not_outdate_an_imported_diagnosis():
    assert compare(finding("diagnosis: Has ADHD", days_ago=90), [memory("diagnosis: Possible ADHD")]) == Verdict()


def test_two_assistants_named_in_one_breath_are_both_kept():
    assert compare(finding("professional: TA is Jo"), [memory("professional: TA is Bev", days_ago=0)]) == Verdict()


@pytest.mark.parametrize(
    ("old", "new", "believed"),
    [
        ("preference: Communicates with PECS", "preference: Communicates with Proloquo2Go", True),
        ("diagnosis: Is autistic", "diagnosis: Has ADHD", False),
        ("school: Attends Oakfield", "preference: Loves trains", False),
        ("provision: Has a laptop", "provision: A newer laptop has been requested", False),
        ("ehcp: EHCP says 20 hours of 1:1", "provision: Gets 5 hours of 1:1", False),
    ],
)
def test_an_extractors_claim_to_replace_a_memory_is_checked(old, new, believed):
    known = memory(old)
    assert bool(compare(replace(finding(new), replaces=(known.id,)), [known]).conflicts) is believed


@pytest.mark.parametrize(
    ("old", "new", "believed"),
    [
        ("behaviour: Runs out of the classroom", "behaviour: No longer bolts", True),
        ("diagnosis: Is autistic", "diagnosis: Has ADHD", False),
        ("school: Attends Oakfield", "school: Has applied for Brookside", False),
        ("ehcp: EHCP says 20 hours of 1:1", "provision: Gets 5 hours of 1:1", False),
    ],
)
def test_a_claim_checked_against_the_memory_needs_no_shared_word_but_has_the_same_limits(old, new, believed):
    known = memory(old)
    assert bool(compare(replace(finding(new), replaces=(known.id,), checked=True), [known]).conflicts) is believed


def test_the_school_is_found_among_thousands_of_memories():
    school = memory("school: Attends Oakfield", days_ago=900)
    crowd = [school._replace(id=n, category=Category.PREFERENCE, fact=f"Likes toy {n}", key="") for n in range(5000)]
    assert compare(finding("school: Attends Brookside"), [*crowd, school]).conflicts == (school.id,)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((old.split(": ")[1], new.split(": ")[1]) for old, new in REPEATS),
        ("Has ADHD", "Awaiting an ADHD assessment"),
        ("Has 15 hours of 1:1", "Has 25 hours of TA support"),
        ("Allergic to peanuts", "Has a severe peanut allergy"),
        ("Allergic to peanuts and sesame", "Allergic to peanuts, badly"),
        ("Soothed by car journeys", "Car rides calm her"),
        ("Wakes several times a night", "Sleeps badly"),
    ],
)
def test_a_reworded_fact_resembles_the_original(old, new):
    assert resembles(old, new)
    assert resembles(new, old)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Has autism", "Has ADHD"),
        ("Attends Oakfield Primary", "Attends Brookside Primary"),
        ("SENCO is Mrs Okoro", "SENCO is Mr Bell"),
        ("Loves trains", "Loves swimming"),
        ("In Year 4", "In Year 5"),
        ("Allergic to penuts", "Allergic to penicillin"),
        ("Has a nut allergy", "Has an egg allergy"),
        ("Struggles with maths", "Struggles with handwriting"),
    ],
)
def test_different_facts_do_not_resemble_each_other(one, other):
    assert not resembles(one, other)


@pytest.mark.parametrize(
    ("new", "moved"),
    [
        ("Attends Brookside", True),
        ("Has left Oakfield", True),
        ("Is home educated", True),
        ("In Year 5 at Oakfield Primary School", False),
        ("In Year 5", False),
        ("Due to start at Brookside in September 2026", False),
    ],
)
def test_only_a_real_change_of_school_is_a_move(new, moved):
    assert is_school_move("In Year 4 at Oakfield", new) is moved


WORDS = sorted({word for pair in REPEATS + CHANGES for fact in pair for word in fact.split()[1:]})
facts = st.one_of(st.text(min_size=1), st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join))


@given(st.sampled_from(Category), facts, facts)
def test_any_fact_repeats_itself_and_no_memory_is_both_confirmed_and_retired(category, fact, other):
    twin, second = memory(f"{category}: {fact}"), memory(f"{category}: {other}")
    verdict = compare(finding(f"{category}: {fact}"), [twin, second])
    assert verdict.same == twin.id
    assert twin.id not in verdict.conflicts
    assert resembles(fact, other) == resembles(other, fact)
