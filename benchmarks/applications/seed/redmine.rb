# Fills an empty Redmine. The argument is redmine.toml as JSON.
content = JSON.parse(File.read(ARGV.fetch(0)))
Mailer.delivery_method = :test
ActiveJob::Base.queue_adapter = :inline
Redmine::DefaultData::Loader.load("en")

# The three stock trackers are renamed, so they keep the stock workflow.
Tracker.sorted.zip(content["trackers"]) { |tracker, name| tracker.update!(name: name) }
fields = content["fields"].to_h do |field|
  trackers = Tracker.where(name: field.fetch("trackers", content["trackers"]))
  options = field.except("trackers").merge(trackers: trackers, is_for_all: true, is_filter: true, searchable: true)
  [field["name"].downcase, IssueCustomField.create!(options).id]
end

project = Project.create!(content["project"].merge(trackers: Tracker.all))
add_user = lambda do |login, name|
  first, last = name.split
  user = User.new(firstname: first, lastname: last, mail: "#{login}@example.test", language: "en")
  user.login, user.password = login, content["password"]
  user.save!
  user.pref.update!(auto_watch_on: [])  # Otherwise every edit would also add a watcher.
  user
end
people = content["people"].to_h do |login, name|
  user = add_user.call(login, name)
  Member.create!(project: project, principal: user, roles: [Role.find_by!(name: "Manager")])
  [login, user]
end

content["issues"].each_with_index do |entry, index|
  issue = Issue.create!(
    id: entry["id"], project: project, tracker: Tracker.find_by!(name: entry["tracker"]), subject: entry["subject"],
    description: entry.fetch("description", ""), author: people.values[index % people.size],
    status: IssueStatus.find_by!(name: entry.fetch("status", "New")), assigned_to: people[entry["assignee"]],
    priority: IssuePriority.find_by!(name: entry.fetch("priority", "Normal")), due_date: entry["due"],
    custom_field_values: fields.select { |name| entry.key?(name) }.to_h { |name, id| [id, entry[name].to_s] }
  )
  entry.fetch("comments", []).each { |login, text| issue.journals.create!(user: people.fetch(login), notes: text) }
end

content["news"].each { |entry| News.create!(entry.except("by").merge(project: project, author: people[entry["by"]])) }

people["robin"].update!(admin: true)
staff = content["staff"].to_h { |name| [name, add_user.call(name.downcase.split.reverse.join("."), name)] }
staff.values_at(*content["locked"]).each(&:lock!)
content["groups"].each { |entry| Group.create!(name: entry["name"]).users << staff.values_at(*entry["users"]) }
content["projects"].each do |entry|
  options = { identifier: entry["name"].parameterize, enabled_module_names: %w[news documents wiki] }
  other = Project.create!(entry.except("members").merge(options))
  entry["members"].each { |name, role| Member.create!(project: other, principal: staff[name], roles: Role.where(name: role)) }
end

content["activities"].each { |name| TimeEntryActivity.create!(name: name) }
content["document_categories"].each { |name| DocumentCategory.create!(name: name) }
content["categories"].each { |name| project.issue_categories.create!(name: name) }
content["versions"].each { |entry| project.versions.create!(entry) }
content["documents"].each do |entry|
  project.documents.create!(entry.merge("category" => DocumentCategory.find_by!(name: entry["category"])))
end
content["pages"].each do |entry|
  page = WikiPage.new(wiki: project.reload.wiki, title: entry["title"])
  page.save_with_content(WikiContent.new(text: entry["text"], author: people["mary"])) or raise "Not saved: #{page.title}"
end
forums = content["forums"].to_h { |name, about| [name, project.boards.create!(name: name, description: about)] }
content["topics"].each do |entry|
  board = forums.fetch(entry["forum"])
  topic = Message.create!(entry.slice("subject", "content").merge(board: board, author: people["mary"]))
  entry["replies"].zip(people.values.drop(1)) do |text, author|
    Message.create!(board: board, parent: topic, subject: "RE: #{topic.subject}", content: text, author: author)
  end
end
content["times"].each do |login, day, activity, hours, comment|
  TimeEntry.create!(
    project: project, user: people[login], author: people[login], spent_on: day, hours: hours, comments: comment,
    activity: TimeEntryActivity.find_by!(name: activity)
  )
end

# A tab of the settings saves all its fields, so each needs a row to be compared with.
Setting.available_settings.each_key { |name| Setting[name] = content["settings"].fetch(name) { Setting[name] } }
# Redmine caches the settings until it sees a newer row, and so would not notice a reset.
Setting.update_all(updated_on: 100.years.from_now)
