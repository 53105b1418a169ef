export const MMLU_SUBJECTS = (
  "abstract_algebra anatomy astronomy business_ethics clinical_knowledge college_biology college_chemistry " +
  "college_computer_science college_mathematics college_medicine college_physics computer_security " +
  "conceptual_physics econometrics electrical_engineering elementary_mathematics formal_logic global_facts " +
  "high_school_biology high_school_chemistry high_school_computer_science high_school_european_history " +
  "high_school_geography high_school_government_and_politics high_school_macroeconomics high_school_mathematics " +
  "high_school_microeconomics high_school_physics high_school_psychology high_school_statistics " +
  "high_school_us_history high_school_world_history human_aging human_sexuality international_law jurisprudence " +
  "logical_fallacies machine_learning management marketing medical_genetics miscellaneous moral_disputes " +
  "moral_scenarios nutrition philosophy prehistory professional_accounting professional_law professional_medicine " +
  "professional_psychology public_relations security_studies sociology us_foreign_policy virology world_religions"
).split(" ");

/** MMLU's original CSV files give the subject only in the file name. */
export function subjectOfFile(path: string): string | null {
  const subject = /(\w+)_(?:dev|val|test)\.csv$/.exec(path)?.[1];
  return subject !== undefined && MMLU_SUBJECTS.includes(subject) ? subject : null;
}
