#include "indexer/schedule.h"

#include <cstdlib>

#include "base/clock.h"
#include "server/scheduler.h"
#include "service/reindex.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

constexpr std::time_t kHour = 3600;
constexpr std::time_t kDay = 24 * kHour;

std::time_t Utc(const char* text) {
  std::tm time{};
  strptime(text, "%FT%H:%M", &time);
  return timegm(&time);
}

// In central Europe, where 02:30 does not come on 30 March 2031, and comes twice on 26 October.
struct ScheduleFixture : CliFixture {
  ScheduleFixture() { setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1); }

  void StartAt(const char* time) {
    now = Utc(time);
    daily.emplace(
        archive, "test", ParseTimeOfDay("02:30"),
        [this] {
          if (fails) Fail(ErrorKind::kStorage, "no room");
          runs.push_back(UtcText(now).substr(0, 16));
        },
        now);
  }

  void Advance(std::time_t time) {
    for (const std::time_t end = now + time; now < end; now += 60) daily->Poll(now);
  }

  Archive archive{*this / "archive", Archive::Access::kWrite};
  std::optional<DailyTask> daily;
  std::time_t now = 0;
  bool fails = false;
  Texts runs;
};

}  // namespace

TEST_CASE_FIXTURE(ScheduleFixture, "a time that the clocks skip still comes once") {
  StartAt("2031-03-28T12:00");
  CHECK(daily->Next(now) == Utc("2031-03-29T01:30"));
  Advance(3 * kDay);
  CHECK(runs == Texts{"2031-03-29T01:30", "2031-03-30T01:00", "2031-03-31T00:30"});
}

TEST_CASE_FIXTURE(ScheduleFixture,
                  "a time that the clocks repeat comes once, even with a restart between") {
  StartAt("2031-10-25T12:00");
  Advance(13 * kHour);
  StartAt("2031-10-26T01:10");
  CHECK(daily->Next(now) == Utc("2031-10-27T01:30"));
  Advance(2 * kDay);
  CHECK(runs == Texts{"2031-10-26T00:30", "2031-10-27T01:30"});
}

TEST_CASE_FIXTURE(ScheduleFixture, "missed nights are made up once") {
  StartAt("2031-01-01T12:00");
  StartAt("2031-01-09T12:00");
  Advance(kDay);
  CHECK(runs == Texts{"2031-01-09T12:00", "2031-01-10T01:30"});
}

TEST_CASE_FIXTURE(ScheduleFixture,
                  "a clock that was years ahead does not stop the nights once it is put right") {
  StartAt("2040-01-01T12:00");
  now = Utc("2031-01-01T12:00");
  Advance(kDay);
  CHECK(runs == Texts{"2031-01-01T12:00", "2031-01-02T01:30"});
}

TEST_CASE_FIXTURE(ScheduleFixture, "work that fails is tried again after an hour") {
  StartAt("2031-01-01T01:00");
  fails = true;
  Advance(kHour);
  CHECK(daily->LastError() == "no room");
  CHECK(daily->Next(now) == Utc("2031-01-01T02:30"));
  fails = false;
  Advance(12 * kHour);
  CHECK(runs == Texts{"2031-01-01T02:30"});
  CHECK(daily->LastError().empty());
}

TEST_CASE("a time of day is hours and minutes") {
  CHECK(ParseTimeOfDay("2:30") == 150);
  CHECK(ParseTimeOfDay("23:59:00") == 1439);
  for (const char* text : {"24:00", "2.30", "2:30 pm", ""})
    CHECK_REFUSED(ParseTimeOfDay(text), "time of day");
}

TEST_CASE_FIXTURE(CachedFixture,
                  "the scheduler reindexes and backs up, but not below an empty mount point") {
  const std::filesystem::path folder = *this / "share/backups";
  const Context host(*this / "archive", Archive::Access::kWrite, AllCores(),
                     {.backup_folder = folder});
  const std::time_t start = Utc("2031-01-01T12:00");
  Scheduler scheduler(
      host, {.backup = {folder}}, [](const std::string&) {}, [] { return false; }, start);
  scheduler.Poll(start + kHour);
  CHECK_REFUSED(ShowReport(host, {}), "no such report");
  scheduler.Poll(start + kDay);
  CHECK(ShowReport(host, {}).proposals.size() == 3);
  CHECK(Status(host, {}).last_backup.value().folder == folder);

  std::filesystem::remove_all(folder);
  scheduler.Poll(start + 2 * kDay);
  DaemonStatus status;
  scheduler.Describe(status, start + 2 * kDay);
  CHECK_HAS(status.problems.at(0), "mount it");
  CHECK_FALSE(std::filesystem::exists(folder));
  CHECK(ShowReport(host, {}).number == 2);
}

}  // namespace ostraca
